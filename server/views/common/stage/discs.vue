<!-- A few agents, each a labelled disc. -->
<template>
  <div class="discs">
    <div class="floor" :class="pace">
      <svg class="wires" aria-hidden="true">
        <line
          v-for="([a, b, weight], i) in plan.links"
          :key="i"
          :x1="spot(a).left"
          :y1="spot(a).top"
          :x2="spot(b).left"
          :y2="spot(b).top"
          :style="layout.widths && {strokeWidth: 2 * weight}"
          :class="{near: (a === selected && near.has(b)) || (b === selected && near.has(a))}"
        />
      </svg>
      <ol v-if="exchange" class="exchange" aria-label="The last cycle's moves, in order">
        <li :data-when="seat >= 0 ? 'Last cycle' : null">
          {{ picture.turns.first_move_is }} <b>{{ exchange[0] }}</b>
        </li>
        <li class="answer">
          <b>{{ exchange[1] }}</b>
        </li>
      </ol>
      <button
        v-for="(agent, i) in picture.agents"
        :key="i"
        class="agent"
        :class="{near: near.has(i), crowded}"
        :style="spot(i)"
        :aria-pressed="i === selected"
        :data-mode="agent.mode"
        @click="click(i, $event)"
        @pointermove="point(i, $event)"
        @pointerleave="$emit('point', null)"
      >
        <span class="disc" :style="paint(i)">
          <small
            >{{ agent.name }}{{ picture.roles && !picture.turns ? ` · ${roleOf(i)}` : '' }}</small
          >
          <b :class="{answer: factsOf(i).movesSecond}" :style="{'--letters': faces[i].length}">{{
            faces[i]
          }}</b>
        </span>
        <small v-if="picture.turns && !crowded" class="muted">{{ roleOf(i) }}</small>
        <span class="deed" :class="{answer: factsOf(i).movesSecond}">
          <template v-if="agent.action"
            >{{ crowded ? '' : picture.noun }} <b v-if="!exchange">{{ agent.action }}</b>
            <span :class="{answer: picture.turns}">
              got {{ app.number(agent.reward) }}</span
            ></template
          >
          <template v-else>{{ picture.played ? 'sat out' : 'ready' }}</template>
          <em v-if="mixed">{{ agent.method }}</em>
        </span>
      </button>
    </div>
  </div>
</template>
<script>
const SLOW = 1; // cycles a second

module.exports = {
  inheritAttrs: false,
  props: ['layout', 'picture', 'plan', 'codes', 'selected', 'near', 'seat', 'factsOf'],
  inject: ['app'],
  computed: {
    // The word on each disc. It is the agent's mode, or its move if it has no mode.
    faces() {
      const {agents, colouring, played} = this.picture;
      return agents.map(({mode, action}, i) => {
        if (i === this.seat) return 'You';
        if (colouring === 'marks') return this.picture.legend[this.codes[i]][0];
        if (colouring === 'state') return this.app.number(this.factsOf(i).level);
        if (!action) return played ? 'out' : '';
        return (colouring !== 'action' && mode) || action;
      });
    },
    // A pair that takes turns has its two moves written between the discs.
    exchange() {
      const {turns, agents} = this.picture;
      return turns && agents.length === 2 && agents[0].action && agents.map(each => each.action);
    },
    // At a slow pace, answers appear a moment after first moves. A change of class starts that anew.
    pace() {
      const {turns} = this.picture,
        isFast = this.app.playing && this.app.speed > SLOW;
      return turns && !isFast ? ['even-turn', 'odd-turn'][turns.cycle % 2] : '';
    },
    mixed() {
      return this.picture.agents.some(agent => agent.method !== this.picture.agents[0].method);
    },
    crowded() {
      return this.layout.size > 6;
    },
  },
  methods: {
    roleOf(i) {
      return this.factsOf(i).role.replace(/ player$/, '');
    },
    spot(i) {
      const {points, width, height} = this.plan;
      const x = points[2 * i] / width,
        y = this.layout.size === 2 ? 0.5 : points[2 * i + 1] / height;
      const [left, top] = this.crowded ? [12 + 76 * x, 9 + 76 * y] : [23 + 54 * x, 18 + 56 * y];
      return {left: `${left}%`, top: `${top}%`};
    },
    paint(i) {
      const background = i === this.seat ? '#16202c' : this.picture.legend[this.codes[i]][2];
      return {background, color: this.app.inkOn(background)};
    },
    point(agent, event) {
      this.$emit('point', {agent, x: event.clientX, y: event.clientY});
    },
    click(agent, event) {
      this.$emit('select', agent);
      if (event.detail) this.point(agent, event); // a key has no place on the screen
    },
  },
};
</script>
