// The phone's websocket. phone_line.py is the other end.
//
// A lost network may close nothing, so silence counts as a loss. The line then knocks with plain
// requests, since browsers delay websockets after a few have failed.

const TICK = 500; // ms. Silence is counted in ticks, which stand still while the phone is locked.
const BEAT = 3; // ticks
const SILENT = 8;
const CONNECTING = 16;
const ADDRESS = new URL('rooms/line', location.href).href.replace('http', 'ws');

export class Line {
  // `hear` gets each message, and `report` whether the server can be reached.
  constructor(hello, hear, report) {
    Object.assign(this, {hello, hear, report, unanswered: null, ticks: 0});
    this.timer = setInterval(() => this.tick(), TICK);
    this.connect();
  }

  connect() {
    this.hangUp();
    this.patience = CONNECTING;
    this.socket = new WebSocket(ADDRESS);
    this.socket.onopen = () => [this.hello, this.unanswered].forEach(each => this.send(each));
    this.socket.onclose = () => (this.patience = 0);
    this.socket.onmessage = event => {
      this.patience = SILENT;
      this.report(true);
      this.hear(JSON.parse(event.data));
    };
  }

  // It is sent again on each new connection, until the page sets `unanswered` to null.
  tap(tap) {
    this.send((this.unanswered = tap));
  }

  send(message) {
    if (message && this.socket.readyState === WebSocket.OPEN)
      this.socket.send(JSON.stringify(message));
  }

  tick() {
    this.patience -= 1;
    if (++this.ticks % BEAT === 0) this.send({do: 'beat'});
    if (this.patience > 0) return;
    if (this.patience < -1) this.report(false);
    if (this.patience % 2) this.knock();
  }

  async knock() {
    const stop = new AbortController();
    setTimeout(() => stop.abort(), 6 * TICK);
    const options = {method: 'HEAD', cache: 'no-store', credentials: 'omit', signal: stop.signal};
    const reply = await fetch('join', options).catch(() => null);
    if (reply?.ok && this.timer && this.patience <= 0) this.connect();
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
    this.report(true);
  }
}
