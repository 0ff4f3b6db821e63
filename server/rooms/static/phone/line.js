// The phone's websocket. phones/phone_line.py is the other end.
import {Connection} from '../../../shared_js/connection.js';

const BEAT = 3; // ticks between two heartbeats

export class Line extends Connection {
  constructor(hello, hear, report) {
    super({
      url: new URL('rooms/line', location.href).href,
      knock: {url: 'join', status: 200},
      timing: {tick: 500, connecting: 17, silent: 9, grace: 0},
      hello: () => hello,
      hear: text => hear(JSON.parse(text)),
      report,
    });
    this.ticks = 0;
  }

  tick() {
    if (++this.ticks % BEAT === 0) this.send({do: 'beat'});
    super.tick();
  }
}
