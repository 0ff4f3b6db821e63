<!-- A few agents, each a labelled disc. -->
<template>
  <div class="discs">
    <div class="floor">
      <svg class="wires" aria-hidden="true">
        <line
          v-for="([a, b], i) in plan.links"
          :key="i"
          :x1="spot(a).left"
          :y1="spot(a).top"
          :x2="spot(b).left"
          :y2="spot(b).top"
          :class="{near: (a === selected && near.has(b)) || (b === selected && near.has(a))}"
        />
      </svg>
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
          <small>{{ agent.name }}{{ picture.roles ? ` · ${factsOf(i).role}` : '' }}</small>
          <b :style="{'--letters': faces[i].length}">{{ faces[i] }}</b>
        </span>
        <span class="deed">
          <template v-if="agent.action"
            >{{ crowded ? '' : picture.noun }} <b>{{ agent.action }}</b> got
            {{ app.number(agent.reward) }}</template
          >
          <template v-else>{{ picture.played ? 'sat out' : 'ready' }}</template>
          <em v-if="mixed">{{ agent.method }}</em>
        </span>
      </button>
    </div>
  </div>
</template>
<script>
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
    mixed() {
      return this.picture.agents.some(agent => agent.method !== this.picture.agents[0].method);
    },
    crowded() {
      return this.layout.size > 6;
    },
  },
  methods: {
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
