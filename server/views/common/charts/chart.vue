<!-- Lines over time. Each has x and y, and may have a label, a colour and a band from low to high.
     A point is a mean over the cycles since the point before, and over those named by `among`. -->
<template>
  <figure class="chart" :aria-label="title">
    <figcaption>
      <span :class="{choosable: choices}">{{ title }}</span>
      <span v-if="headline" class="latest"
        ><small v-if="headline.kind" class="muted">{{ headline.kind }} </small
        ><b>{{ headline.value }}</b></span
      >
    </figcaption>
    <select
      v-if="choices"
      v-model="chosen"
      @blur="chosen = measure"
      :aria-label="`Chart ${place + 1}`"
      @change="app.send('chart', {name: chosen, value: place})"
    >
      <option v-for="[name, words] in choices" :key="name" :value="name">{{ words }}</option>
    </select>
    <p v-if="lines.length === 1" class="meaning">{{ caption }}</p>
    <ul v-if="labelled.length" class="names-of-lines">
      <li v-for="{label, look} in labelled" :key="label">
        <svg aria-hidden="true"><line x2="100%" y1="50%" y2="50%" v-bind="look"></line></svg
        >{{ label }}
      </li>
    </ul>
    <!-- Outside an <svg> tag, the browser would not let a shape close itself with "/". -->
    <dl-axes
      v-slot="{toX, toY}"
      :start="start"
      :end="end"
      :extent="extent"
      :share="share"
      :unit="unit"
      @point="pointed = $event"
    >
      <line
        v-if="Number.isFinite(guide)"
        class="guide"
        x2="1000"
        :y1="toY(guide)"
        :y2="toY(guide)"
      ></line>
      <line
        v-for="mark in marks"
        :key="mark.label"
        class="benchmark"
        x2="1000"
        :y1="toY(mark.level)"
        :y2="toY(mark.level)"
        v-bind="mark.look"
      ></line>
      <path
        v-for="(layer, i) in layers"
        :key="`layer ${i}`"
        class="layer"
        :d="band(layer, toX, toY)"
        :fill="stack[i]"
      ></path>
      <g v-for="(line, i) in stack ? [] : styled" :key="i">
        <path
          v-if="line.low"
          class="band"
          :d="band(line, toX, toY)"
          :fill="line.look.stroke"
        ></path>
        <path class="line" :d="pathThrough(line.x, line.y, toX, toY)" v-bind="line.look"></path>
      </g>
      <line
        v-if="reading"
        class="cursor"
        y2="1000"
        :x1="toX(reading.cycle)"
        :x2="toX(reading.cycle)"
      ></line>
    </dl-axes>
    <p v-if="note" class="meaning note">{{ note }}</p>
    <p v-if="end > start && !values.length" class="empty">{{ empty || 'Does not apply' }}</p>
    <dl-tip v-if="reading" :at="pointed" @close="pointed = null">
      <b>{{ reading.heading }}</b>
      <span v-for="(text, i) in reading.values" :key="i">{{ text }}</span>
    </dl-tip>
  </figure>
</template>
<script>
import {pathThrough} from '../../../shared_js/scales.js';

const COLOURS = ['#16202c', '#c2417f', '#0072b2', '#d55e00', '#007a5a', '#7b52c9', '#8a6d00'];
const DASHES = [null, '6 3', '2 3', '9 3 2 3']; // with the colours, 28 lines differ
const MARKS = [
  {stroke: '#007a5a', 'stroke-dasharray': '2 3'},
  {stroke: '#d55e00', 'stroke-dasharray': '8 4'},
];

const lookOf = (i, colour) => ({
  stroke: colour || COLOURS[i % COLOURS.length],
  'stroke-dasharray': DASHES[i % DASHES.length],
});

// The index of the point that covers a cycle, or -1 if the line ends before it.
const pointAt = (line, cycle) => line.x.findIndex(x => x >= cycle);
const firstCycleOf = (line, i, start) => (i ? line.x[i - 1] : start) + 1;

module.exports = {
  props: {
    title: String,
    lines: Array,
    start: {default: 0}, // the cycle at the left edge
    share: Boolean,
    guide: Number,
    guides: {default: () => []}, // [name, level] of each benchmark
    stack: Array, // a colour for each line, if they are shares to pile up
    note: String,
    empty: String,
    among: String,
    meaning: String, // of the measure, if its title does not say enough
    now: Number, // its value in the cycle that a picture beside the chart shows
    unit: {default: 'Cycle'}, // of time
    moments: Boolean, // whether points are moments, and not means over several
    choices: Array, // of measures, if the user may put another in this `place`
    place: Number,
    measure: String,
  },
  inject: ['app'],
  data() {
    // `pointed` is a place on the screen, and its share of the way along the axis.
    return {pointed: null, chosen: this.measure};
  },
  watch: {
    choices() {
      this.chosen = this.measure;
    },
  },
  computed: {
    styled() {
      const look = i =>
        this.stack
          ? {stroke: this.stack[i], style: 'stroke-width: 9'}
          : lookOf(i, this.lines[i].colour);
      return this.lines.map((line, i) => ({...line, look: look(i)}));
    },
    // Each starts at the left edge, so that a single point has a width too.
    layers() {
      if (!this.stack || this.end === this.start) return [];
      const x = [this.start, ...this.lines[0].x];
      let high = x.map(() => 0);
      return this.lines.map(({y}) => {
        const low = high;
        high = low.map((below, i) => below + (y[Math.max(0, i - 1)] || 0));
        return {x, low, high};
      });
    },
    labelled() {
      return [...this.styled.filter(line => line.label), ...this.marks];
    },
    marks() {
      return this.guides.map(([name, level], i) => ({
        label: `${name} ${this.format(level)}`,
        level,
        look: MARKS[i % MARKS.length],
      }));
    },
    values() {
      return this.lines
        .flatMap(line => [...line.y, ...(line.low || []), ...(line.high || [])])
        .filter(Number.isFinite);
    },
    end() {
      return Math.max(this.start, ...this.lines.map(line => line.x[line.x.length - 1] || 0));
    },
    extent() {
      const levels = this.marks.map(mark => mark.level);
      if (this.share || !(this.values.length || levels.length)) return [0, 1];
      const values = [...this.values, ...levels, this.guide].filter(Number.isFinite);
      return [Math.min(...values), Math.max(...values)];
    },
    // The number above the chart. It says whether it is of this cycle or a mean over several.
    headline() {
      if (this.lines.length !== 1) return null;
      if (Number.isFinite(this.now)) return {kind: 'now', value: this.format(this.now), cycles: 1};
      const [line] = this.lines,
        last = line.x.length - 1;
      if (!Number.isFinite(line.y[last])) return null;
      const cycles = this.end - firstCycleOf(line, last, this.start) + 1;
      return {kind: cycles > 1 ? 'lately' : '', value: this.format(line.y[last]), cycles};
    },
    caption() {
      if (!this.headline) return this.meaning;
      const {kind, cycles} = this.headline,
        what = this.meaning || (this.among && `mean of ${this.among}`);
      if (kind === 'now') return what;
      if (cycles === 1) return what ? `${what}, this cycle` : 'this cycle';
      const when = `last ${this.app.whole(cycles)} cycles`;
      return what ? `${what}, ${when}` : `mean of the ${when}`;
    },
    reading() {
      if (!this.pointed || !this.values.length) return null;
      const cycle = Math.round(this.start + this.pointed.along * (this.end - this.start)),
        line = this.lines.find(each => pointAt(each, cycle) >= 0),
        i = pointAt(line, cycle);
      const [from, to] = [firstCycleOf(line, i, this.start), line.x[i]].map(this.app.whole);
      return {
        cycle: line.x[i],
        heading:
          this.moments || from === to
            ? `${this.unit} ${to}`
            : `Mean of ${this.unit.toLowerCase()}s ${from} to ${to}`,
        values: this.lines.map(each => this.read(each, pointAt(each, cycle))),
      };
    },
  },
  methods: {
    format(value) {
      if (!Number.isFinite(value)) return '–';
      return this.share ? this.app.percent(value) : this.app.number(value);
    },
    read({label, y, low, high}, i) {
      const band = low ? ` (${this.format(low[i])} to ${this.format(high[i])})` : '';
      return `${label ? `${label}: ` : ''}${this.format(y[i])}${band}`;
    },
    pathThrough,
    band({x, low, high}, toX, toY) {
      const upper = pathThrough(x, high, toX, toY);
      return upper && upper + pathThrough([...x].reverse(), [...low].reverse(), toX, toY, 'L');
    },
  },
};
</script>
