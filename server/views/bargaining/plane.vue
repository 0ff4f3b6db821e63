<!-- Both players' rewards as a plane: what they could get, what they do, and what theory says. -->
<template>
  <div class="plane">
    <svg viewBox="0 0 440 330" role="img" aria-label="The payoff plane">
      <polygon class="hull" :points="scene.hull.map(at).join(' ')" />
      <path class="mixing" :d="region" />
      <path class="frame" d="M44 6V292H436" />
      <text
        v-for="tick in ticks(0)"
        :key="'x' + tick.value"
        class="tick"
        :x="scale(tick.value, 0)"
        y="307"
        text-anchor="middle"
      >
        {{ tick.text }}
      </text>
      <text
        v-for="tick in ticks(1)"
        :key="'y' + tick.value"
        class="tick"
        x="39"
        :y="scale(tick.value, 1) + 4"
        text-anchor="end"
      >
        {{ tick.text }}
      </text>
      <text x="240" y="326" text-anchor="middle">Player 1's reward</text>
      <text transform="translate(13 150) rotate(-90)" text-anchor="middle">Player 2's reward</text>
      <g v-for="(point, i) in scene.points" :key="i" :transform="`translate(${at(point)})`">
        <circle r="4" />
        <text class="name" v-bind="labelPlace(point)">{{ scene.outcomes[i].name }}</text>
      </g>
      <g class="solutions">
        <path
          v-for="each in solutions"
          :key="each.rule"
          class="from"
          :d="`M${at(start)}L${at(each.payoffs)}`"
        />
        <text :transform="`translate(${at(start)})`" dy="5">✚</text>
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
      <li v-if="average">
        <span class="swatch average"></span>
        <span
          ><b>The pair</b> got, on average in the last {{ app.whole(average.span) }} cycles:
          {{ texts.pair }}</span
        >
      </li>
      <li v-for="(each, i) in solutions" :key="each.rule">
        <span class="mark">{{ marks[each.rule] }}</span>
        <span>A fair deal ({{ each.rule }} solution): {{ texts.solutions[i] }}</span>
      </li>
      <li>
        <span class="mark">✚</span>
        <dl-field
          class="grow"
          :label="`With no deal they get ${texts.start}, if they`"
          :value="name"
          :options="choices"
          @change="chosen = $event"
        ></dl-field>
      </li>
      <li><span class="swatch mixing"></span>Possible if each picks at random</li>
      <li><span class="swatch hull"></span>Possible only if they coordinate</li>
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
const WITHOUT_A_DEAL = {
  threat: 'carry out their best threats',
  maximin: 'play safe (maximin)',
  'mixed equilibrium': 'play the mixed equilibrium',
};

module.exports = {
  props: ['scene', 'average'],
  inject: ['app'],
  data: () => ({chosen: 'threat', marks: {Nash: '▲', 'Kalai-Smorodinsky': '◇'}}),
  computed: {
    choices() {
      return Object.keys(this.scene.disagreements).map(name => [name, WITHOUT_A_DEAL[name]]);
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
    // The key's points are written together, so that those which differ look different.
    texts() {
      const pair = this.average ? [[this.average.reward1, this.average.reward2]] : [],
        points = [this.start, ...this.solutions.map(each => each.payoffs), ...pair];
      const [firsts, seconds] = [0, 1].map(axis =>
        this.app.apart(points.map(point => this.withoutHair(point[axis], axis))),
      );
      const [start, ...others] = firsts.map((first, i) => `${first}\u00a0and\u00a0${seconds[i]}`);
      return {
        start,
        solutions: this.solutions.map(({x}, i) => others[i] + this.shareText(x)),
        pair: this.average && others[others.length - 1] + this.shareText(this.average.x),
      };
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
      const values = [...new Set([low, (low + high) / 2, high])];
      return this.app.apart(values).map((text, i) => ({text, value: values[i]}));
    },
    // A name runs towards the middle, so that it stays in the picture.
    labelPlace(point) {
      const isRight = this.scale(point[0], 0) > 300;
      return {x: isRight ? 24 : 8, y: -14, 'text-anchor': isRight ? 'end' : 'start'};
    },
    // Rounding can leave a hair where the payoff is 0.
    withoutHair(value, axis) {
      const [low, high] = this.bounds[axis];
      return Math.abs(value) < 1e-9 * (high - low) ? 0 : value;
    },
    shareText(x) {
      return x === null ? '' : `, or ${this.app.percent(Math.abs(x))} player 1's way`;
    },
  },
};
</script>
