// A websocket that reconnects by itself, for the app and for phones.
//
// A lost network may close nothing, so silence counts as a loss. It then knocks with plain
// requests, since browsers delay websockets after a few have failed.

const KNOCK_TIMEOUT = 3000; // ms

export function newToken() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  return bytes.map(byte => byte.toString(16).padStart(2, '0')).join('');
}

// A signal for `fetch`. Safari has AbortSignal.timeout only from version 16.
export function abortAfter(milliseconds) {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), milliseconds);
  return stop.signal;
}

export class Connection {
  // url: the socket's, with http for ws. knock: a {url, status} that shows the server is there.
  // timing: ms in a `tick`, and the ticks allowed while `connecting`, while `silent`, and as
  //   `grace` before a loss is reported. Ticks stand still while the page does.
  // hello() gives the first message, hear(text) gets the server's, report(isOnline) the state.
  constructor(options) {
    this.options = options;
    this.unanswered = null;
    this.ticksUnheard = 0;
    this.timer = setInterval(() => this.tick(), options.timing.tick);
    this.connect();
  }

  // The request is sent again on each new connection, until `unanswered` is set to null.
  ask(request) {
    this.unanswered = request;
    this.send(request);
  }

  send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  connect() {
    const {url, timing, hello, hear, report} = this.options;
    this.hangUp();
    this.patience = timing.connecting;
    this.socket = new WebSocket(url.replace('http', 'ws'));
    this.socket.onopen = () => {
      this.send(hello());
      if (this.unanswered) this.send(this.unanswered);
    };
    this.socket.onmessage = event => {
      this.patience = timing.silent;
      this.ticksUnheard = 0;
      report(true);
      hear(event.data);
    };
    this.socket.onclose = () => (this.patience = Math.min(this.patience, 1));
  }

  tick() {
    this.patience -= 1;
    this.ticksUnheard += 1;
    if (this.patience > 0) return;
    if (this.patience % 2 === 0) this.knock();
    else if (this.ticksUnheard > this.options.timing.grace) this.options.report(false);
  }

  async knock() {
    const {url, status} = this.options.knock,
      signal = abortAfter(KNOCK_TIMEOUT);
    // Without credentials, it is not given one of the page's old connections, which may be dead.
    const how = {method: 'HEAD', cache: 'no-store', credentials: 'omit', signal};
    const reply = await fetch(url, how).catch(() => null);
    if (reply?.status === status && this.timer && this.patience <= 0) this.connect();
  }

  hangUp() {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
  }

  close() {
    clearInterval(this.timer);
    this.timer = null;
    this.hangUp();
    this.options.report(true);
  }
}
