<!-- An agent's modes, moves and Q-values over time. Zooming stretches what is here at once,
     and then asks the server for finer buckets. The wheel zooms only with Ctrl, as in a pinch
     on a touchpad, so that the inspector can be scrolled. -->
<template>
  <div class="lifeline">
    <div class="row">
      <span class="grow hint range"
        >Cycles {{ app.whole(view[0] + 1) }} to {{ app.whole(view[1]) }}</span
      >
      <button aria-label="Zoom in on its life" @click="zoom(0.5)">+</button>
      <button aria-label="Zoom out of its life" :disabled="isWhole" @click="zoom(2)">−</button>
      <button :disabled="isWhole" @click="show(...bounds)">All</button>
    </div>
    <p class="muted hint">
      The black line is now, cycle {{ app.whole(cycle) }}. Click a chart to move it.
    </p>
    <div
      ref="plots"
      class="plots"
      tabindex="0"
      role="group"
      aria-label="Its life. + and − zoom, the arrow keys pan, and Enter goes to the middle cycle."
      @wheel.ctrl.prevent="zoom(Math.exp($event.deltaY / 400), along($event))"
      @pointerdown="press"
      @pointermove="move"
      @pointerup="release"
      @pointercancel="fingers.clear()"
      @pointerleave="pointed = null"
      @keydown="key"
    >
      <figure v-for="chart in charts" :key="chart.name" class="chart" :class="chart.name">
        <figcaption>{{ chart.title }}</figcaption>
        <ul class="names-of-lines">
          <li v-for="{name, colour, meaning} in named(chart.lines)" :key="name">
            <i :style="{background: colour}"></i>{{ name }} {{ meaning }}
          </li>
        </ul>
        <dl-axes
          v-slot="{toX, toY}"
          :start="view[0]"
          :end="view[1]"
          :share="!chart.extent"
          :extent="chart.extent"
        >
          <path
            v-for="line in chart.lines"
            :key="line.name"
            :class="{line: chart.extent}"
            :d="chart.extent ? curve(line, toX, toY) : bars(line, toX, toY)"
            v-bind="{[chart.extent ? 'stroke' : 'fill']: line.colour}"
          ></path>
          <path v-if="cycle < view[1]" class="later" :d="laterPart(toX)"></path>
          <path
            v-for="look in ['halo', 'now']"
            :key="look"
            :class="look"
            :d="`M${toX(Math.max(0, cycle - 0.5))} 0v1000`"
          ></path>
        </dl-axes>
      </figure>
    </div>
    <template v-if="life.has_values">
      <label class="field inline">
        <span>In the state</span>
        <select :value="life.state" @change="ask(Number($event.target.value))">
          <option v-for="[state, name, visits] in life.states" :key="state" :value="state">
            {{ name }} ({{ app.whole(visits) }} {{ visits === 1 ? 'cycle' : 'cycles' }})
          </option>
        </select>
      </label>
      <p class="muted hint">
        It learns what each move is worth (its Q-value) in each state. {{ sees }}
      </p>
    </template>
    <dl-tip v-if="pointed" :at="pointed" @close="pointed = null">
      <b>Cycle {{ app.whole(cycleAt(pointed.along)) }}</b>
      <span v-for="text in reading" :key="text">{{ text }}</span>
    </dl-tip>
  </div>
</template>
<script>
import {pathThrough} from '../../../shared_js/scales.js';

const NARROWEST = 10; // cycles
const REST = 250; // milliseconds without zooming, before finer buckets are asked for
const SLIP = 5; // pixels by which a click may move
const MOST_NAMED = 8;
const TITLES = {Modes: 'Its mode', Moves: 'Its moves', values: 'What each move is worth to it'};

module.exports = {
  props: ['life', 'cycle', 'sees'],
  inject: ['app'],
  data() {
    const {first, last} = this.life.zoomed || this.life.whole;
    return {exact: [first - 1, last], pointed: null, fingers: new Map()};
  },
  computed: {
    // Cycle n lies between n - 1 and n.
    bounds() {
      return [this.life.whole.first - 1, this.life.whole.last];
    },
    view() {
      return this.exact.map(Math.round);
    },
    isWhole() {
      return String(this.view) === String(this.bounds);
    },
    picture() {
      const {whole, zoomed} = this.life,
        [from, to] = this.view;
      return zoomed && zoomed.first - 1 <= from && to <= zoomed.last ? zoomed : whole;
    },
    edges() {
      return [this.picture.first - 1, ...this.app.unpack(this.picture.ends)];
    },
    buckets() {
      const {edges, view} = this;
      return [...edges.keys()].filter(i => edges[i] < view[1] && edges[i + 1] > view[0]);
    },
    charts() {
      const shares = Object.keys(this.life.keys).map(this.shares);
      return this.life.has_values ? [...shares, this.values()] : shares;
    },
    reading() {
      const cycle = this.cycleAt(this.pointed.along),
        {edges, app} = this,
        i = edges.findIndex(edge => edge >= cycle) - 1,
        span = `${app.whole(edges[i] + 1)} to ${app.whole(edges[i + 1])}`;
      const told = ({title, lines, extent}) => {
        const best = lines.filter(({y}) => (extent ? Number.isFinite(y[i]) : y[i] > 0));
        best.sort((a, b) => b.y[i] - a.y[i]);
        const show = extent ? app.number : app.percent,
          parts = best.slice(0, 3).map(({name, y}) => `${name} ${show(y[i])}`);
        return `${title}: ${parts.join(', ') || 'none'}`;
      };
      return [...(edges[i + 1] - edges[i] > 1 ? [`Over ${span}`] : []), ...this.charts.map(told)];
    },
  },
  watch: {
    life({whole, zoomed}, before) {
      const isRedrawn = whole.last !== before.whole.last || (before.zoomed && !zoomed);
      if (isRedrawn && !this.timer) this.exact = this.bounds;
    },
  },
  beforeDestroy() {
    clearTimeout(this.timer);
  },
  methods: {
    shares(chart) {
      let top = this.edges.map(() => 0);
      const lines = this.life.keys[chart].map(([name, colour, meaning], place) => {
        const y = this.app.unpack(this.picture[chart][place], Float32Array),
          low = top;
        top = low.map((below, i) => below + y[i]);
        return {name, colour, meaning, y, low};
      });
      return {name: chart, title: TITLES[chart], lines: lines.filter(({y}) => y.some(Boolean))};
    },
    values() {
      const lines = this.life.keys.Moves.map(([name, colour], place) => {
        return {name, colour, y: this.app.unpack(this.picture.values[place])};
      });
      const seen = lines.flatMap(({y}) => this.buckets.map(i => y[i])).filter(Number.isFinite);
      const extent = seen.length ? [Math.min(...seen), Math.max(...seen)] : [0, 1];
      return {name: 'values', title: TITLES.values, lines, extent};
    },
    named: lines => (lines.length > MOST_NAMED ? [lines[0], lines[lines.length - 1]] : lines),
    bars({y, low}, toX, toY) {
      const bar = i =>
        `M${toX(this.edges[i])} ${toY(low[i])}H${toX(this.edges[i + 1])}` +
        `V${toY(low[i] + y[i])}H${toX(this.edges[i])}z`;
      return this.buckets.map(bar).join('');
    },
    // The cycles after the present are drawn paler.
    laterPart(toX) {
      const left = toX(Math.max(this.cycle, this.view[0]));
      return `M${left} 0H1000v1000H${left}z`;
    },
    // It breaks where the agent's method kept no values.
    curve({y}, toX, toY) {
      const ends = this.buckets.map(i => this.edges[i + 1]),
        values = this.buckets.map(i => y[i]);
      return pathThrough(ends, values, toX, toY);
    },
    area() {
      return this.$refs.plots.querySelector('.area').getBoundingClientRect();
    },
    along({clientX}) {
      const {left, width} = this.area();
      return Math.min(1, Math.max(0, (clientX - left) / width));
    },
    cycleAt(along) {
      const [from, to] = this.view;
      return Math.max(from + 1, Math.ceil(from + along * (to - from)));
    },
    zoom(factor, along = this.focus()) {
      const [from, to] = this.exact,
        width = Math.max(NARROWEST, (to - from) * factor),
        start = from + along * (to - from - width);
      this.show(start, start + width);
    },
    // Buttons and keys zoom in on the present cycle, if that is in view.
    focus() {
      const along = (this.cycle - this.view[0]) / (this.view[1] - this.view[0]);
      return along >= 0 && along <= 1 ? along : 0.5;
    },
    pan(share) {
      const [from, to] = this.exact;
      this.show(from + share * (to - from), to + share * (to - from));
    },
    show(from, to) {
      const [least, most] = this.bounds,
        width = Math.min(to - from, most - least),
        start = Math.min(Math.max(from, least), most - width);
      this.exact = [start, start + width];
      this.askSoon();
    },
    askSoon() {
      clearTimeout(this.timer);
      this.timer = setTimeout(this.askIfCoarse, REST);
    },
    // It waits for other work, such as going to a cycle, which asking would end.
    askIfCoarse() {
      if (this.app.busy) return this.askSoon();
      this.timer = null;
      const {first, last} = this.picture,
        isFinest = this.edges.length > last - first + 1;
      if (!isFinest && String([first - 1, last]) !== String(this.view)) this.ask(this.life.state);
    },
    ask(state) {
      this.app.send('life', {value: {first: this.view[0] + 1, last: this.view[1], state}});
    },
    press(event) {
      if (event.button) return;
      if (!this.fingers.size) this.travelled = 0;
      this.fingers.set(event.pointerId, event.clientX);
      this.$refs.plots.setPointerCapture(event.pointerId);
    },
    move(event) {
      const {fingers} = this,
        {pointerId, clientX: x, clientY: y} = event;
      this.pointed = fingers.size ? null : {x, y, along: this.along(event)};
      if (!fingers.has(pointerId)) return;
      const before = fingers.get(pointerId),
        [, other] = [...fingers].find(([id]) => id !== pointerId) || [];
      fingers.set(pointerId, x);
      this.travelled += other === undefined ? Math.abs(x - before) : Infinity;
      const gap = at => Math.max(20, Math.abs(at - other));
      if (other !== undefined) this.zoom(gap(before) / gap(x), this.along({clientX: other}));
      else if (this.travelled > SLIP) this.pan((before - x) / this.area().width);
    },
    release(event) {
      const isLast = this.fingers.delete(event.pointerId) && !this.fingers.size;
      if (isLast && this.travelled <= SLIP) this.go(this.along(event));
    },
    go(along) {
      this.app.send('go', {value: this.cycleAt(along)});
    },
    key(event) {
      const act = {
        '+': () => this.zoom(0.5),
        '=': () => this.zoom(0.5),
        '-': () => this.zoom(2),
        0: () => this.show(...this.bounds),
        ArrowLeft: () => this.pan(-0.25),
        ArrowRight: () => this.pan(0.25),
        Enter: () => this.go(0.5),
      }[event.key];
      if (!act || event.ctrlKey || event.metaKey) return;
      act();
      event.preventDefault();
    },
  },
};
</script>
