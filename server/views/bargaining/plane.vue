<!-- The payoff plane of a bargain. -->
<template>
  <div class="plane">
    <svg viewBox="0 0 440 330" role="img" aria-label="The payoff plane">
      <polygon class="hull" :points="scene.hull.map(at).join(' ')" />
      <path class="mixing" :d="region" />
      <path class="frame" d="M44 6V292H436" />
      <text
        v-for="tick in ticks(0)"
        :key="'x' + tick"
        class="tick"
        :x="scale(tick, 0)"
        y="307"
        text-anchor="middle"
      >
        {{ app.number(tick) }}
      </text>
      <text
        v-for="tick in ticks(1)"
        :key="'y' + tick"
        class="tick"
        x="39"
        :y="scale(tick, 1) + 4"
        text-anchor="end"
      >
        {{ app.number(tick) }}
      </text>
      <text x="240" y="326" text-anchor="middle">Player 1's payoff</text>
      <text transform="translate(13 150) rotate(-90)" text-anchor="middle">Player 2's payoff</text>
      <g v-for="(point, i) in scene.points" :key="i" :transform="`translate(${at(point)})`">
        <circle r="4" />
        <text x="7" y="-6" class="name">{{ scene.names[i] }}</text>
      </g>
      <g class="solutions">
        <path
          v-for="each in solutions"
          :key="each.rule"
          class="from"
          :d="`M${at(start)}L${at(each.payoffs)}`"
        />
        <text :transform="`translate(${at(start)})`" dy="5">✕</text>
        <text
          v-for="each in solutions"
          :key="each.rule + 'mark'"
          :transform="`translate(${at(each.payoffs)})`"
          dy="5"
        >
          {{ marks[each.rule] }}
        </text>
      </g>
      <circle
        v-if="average"
        class="average"
        r="12"
        :transform="`translate(${at([average.reward1, average.reward2])})`"
      />
    </svg>
    <ul class="key">
      <li>
        <span class="swatch average"></span
        ><span
          ><b>The pair</b
          ><template v-if="average"
            >, mean of the last {{ app.whole(average.span) }} cycles{{
              place(average, [average.reward1, average.reward2])
            }}</template
          ></span
        >
      </li>
      <li><span class="swatch hull"></span>Reachable by coordinating</li>
      <li><span class="swatch mixing"></span>Reachable by mixing alone</li>
      <li>
        <span class="mark">✕</span
        ><dl-field
          title="Disagreement point"
          :value="name"
          :options="choices"
          @change="chosen = $event"
        ></dl-field>
        <span class="nowrap">{{ pair(start) }}</span>
      </li>
      <li v-for="each in solutions" :key="each.rule">
        <span class="mark">{{ marks[each.rule] }}</span
        >{{ each.rule }} solution{{ place(each, each.payoffs) }}
      </li>
    </ul>
  </div>
</template>
<script>
import {linearScale} from '../../shared_js/scales.js';

// Where the least and the greatest payoff lie, across and up.
const PLACES = [
  [66, 406],
  [275, 27],
];

module.exports = {
  props: ['scene', 'average'],
  inject: ['app'],
  data: () => ({chosen: 'threat', marks: {Nash: '▲', 'Kalai-Smorodinsky': '◇'}}),
  computed: {
    choices() {
      return Object.keys(this.scene.disagreements).map(name => [name, `${name} point`]);
    },
    name() {
      return this.chosen in this.scene.disagreements ? this.chosen : 'maximin';
    },
    start() {
      return this.scene.disagreements[this.name];
    },
    solutions() {
      return this.scene.solutions.filter(each => each.disagreement === this.name);
    },
    bounds() {
      return [0, 1].map(axis =>
        [Math.min, Math.max].map(pick => pick(...this.scene.points.map(point => point[axis]))),
      );
    },
    region() {
      const v = this.app.unpack(this.scene.region);
      return Array.from(
        {length: v.length / 4},
        (_, i) => `M${this.at(v.subarray(4 * i))}L${this.at(v.subarray(4 * i + 2))}`,
      ).join('');
    },
  },
  methods: {
    scale(value, axis) {
      const [low, high] = this.bounds[axis],
        [start, end] = PLACES[axis];
      return high > low ? linearScale([low, high], [start, end])(value) : (start + end) / 2;
    },
    at(point) {
      return `${this.scale(point[0], 0).toFixed(1)},${this.scale(point[1], 1).toFixed(1)}`;
    },
    ticks(axis) {
      const [low, high] = this.bounds[axis];
      return [...new Set([low, (low + high) / 2, high])];
    },
    // Rounding can leave a hair where the payoff is 0.
    pair(payoffs) {
      const shown = payoffs.map((value, axis) => {
        const [low, high] = this.bounds[axis];
        return this.app.number(Math.abs(value) < 1e-9 * (high - low) ? 0 : value);
      });
      return `(${shown.join(',\u00a0')})`;
    },
    place({x}, payoffs) {
      const share = x === null ? '' : `x\u00a0=\u00a0${Math.abs(x).toFixed(2)}, `;
      return `: ${share}payoffs\u00a0${this.pair(payoffs)}`;
    },
  },
};
</script>
