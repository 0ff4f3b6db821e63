<!-- The population: a few agents as labelled discs, many on a canvas. The slot goes beneath it. -->
<template>
  <dl-gliding
    v-slot="{plan: shown}"
    class="stage"
    :class="{small}"
    :plan="plan"
    :moves="layout.moves"
  >
    <template v-if="picture.agents.length">
      <dl-discs
        v-bind="drawing"
        :plan="shown"
        @select="brush ? paint([$event]) : select($event)"
        @point="pointed = $event"
      ></dl-discs>
      <slot></slot>
    </template>
    <dl-zoom
      v-else
      ref="zoom"
      :key="shape"
      :most="mostZoom"
      :filled="filled"
      :painting="Boolean(brush)"
      @move="pointed = null"
    >
      <template #default="{view}">
        <dl-crowd
          v-bind="drawing"
          :plan="shown"
          :view="view"
          :brush="brush"
          @select="select"
          @paint="paint"
          @point="pointed = $event"
          @fit="filled = $event"
          @reveal="$refs.zoom.centreOn($event)"
        ></dl-crowd>
      </template>
      <template #foot><slot></slot></template>
    </dl-zoom>
    <dl-tip v-if="pointed && pointed.agent < layout.size" :at="pointed" @close="pointed = null">
      <b>Agent {{ nameOf(pointed.agent) }}</b>
      <span v-for="text in describe(factsOf(pointed.agent))" :key="text">{{ text }}</span>
    </dl-tip>
  </dl-gliding>
</template>
<script>
const RISE = Math.sqrt(3) / 2; // from one row of hexagons to the next
const EXACT = new Intl.NumberFormat('en', {maximumSignificantDigits: 6});
const UNSIGNED = {1: Uint8Array, 2: Uint16Array, 4: Uint32Array}; // by their bytes
const REAL = {4: Float32Array, 8: Float64Array};
const LONGEST_STROKE = 10000; // agents that fit in one request

// Each agent's cell and centre, and the size of the whole, in cells.
function latticePlan({width, height, hex, torus, size}, occupied) {
  const cells = occupied.length ? occupied : new Uint32Array(size).map((_, i) => i),
    points = new Float64Array(2 * size),
    rise = hex ? RISE : 1;
  for (let i = 0; i < size; i++) {
    const x = Math.floor(cells[i] / height),
      y = cells[i] % height;
    points[2 * i] = x + 0.5 + (hex && y % 2 === 0 ? 0.5 : 0);
    points[2 * i + 1] = 0.5 + (height - 1 - y) * rise;
  }
  const extent = {width: width + (hex ? 0.5 : 0), height: 1 + (height - 1) * rise};
  return {cells, points, ...extent, period: torus && [width, height * rise], links: []};
}

module.exports = {
  props: {
    layout: Object,
    picture: Object,
    selected: Number,
    neighbors: String,
    shares: String, // how much each of those counts, if links have weights
    seat: Number,
    small: Boolean,
    brush: Object,
  },
  inject: ['app'],
  data() {
    return {
      pointed: null, // the agent under the pointer, and where that is on the screen
      filled: {x: 1, y: 1},
      moved: this.picture.moved, // replaced only when it differs, so that a click cuts no glide short
    };
  },
  watch: {
    picture({moved}) {
      const differs = name => (moved || {})[name] !== (this.moved || {})[name];
      if (['cells', 'points', 'edges'].some(differs)) this.moved = Object.freeze(moved);
    },
  },
  computed: {
    drawing() {
      const {layout, picture, selected, seat, near, codes, factsOf} = this;
      return {layout, picture, selected, seat, near, codes, factsOf};
    },
    rows() {
      return this.app.unpack(this.picture.rows, UNSIGNED[this.picture.row_bytes]);
    },
    table() {
      const columns = Object.entries(this.picture.table);
      const kindOf = name =>
        ['rewards', 'levels', 'marks'].includes(name) ? REAL[this.picture.real_bytes] : Uint16Array;
      return Object.fromEntries(
        columns.map(([name, text]) => [name, this.app.unpack(text, kindOf(name))]),
      );
    },
    // Each agent's place in the legend.
    codes() {
      const {rows, table} = this,
        codes = new Uint16Array(rows.length);
      for (let i = 0; i < rows.length; i++) codes[i] = table.codes[rows[i]];
      return codes;
    },
    // The selected agent's neighbours, each with its weight. Their mean is 1.
    near() {
      const agents = this.app.unpack(this.neighbors, Uint32Array),
        shares = this.app.unpack(this.shares, Float32Array);
      return new Map([...agents].map((agent, i) => [agent, shares[i] * shares.length || 1]));
    },
    plan() {
      const {layout, app} = this,
        {cells, points, edges} = this.moved || layout;
      if (layout.kind === 'lattice')
        return Object.freeze(latticePlan(layout, app.unpack(cells, Uint32Array)));
      const ends = app.unpack(edges, Uint32Array);
      const widths = app.unpack(layout.widths, Float32Array),
        linkAt = i => [ends[2 * i], ends[2 * i + 1], widths[i] || 1],
        links = Array.from({length: ends.length / 2}, (_, i) => linkAt(i));
      const [width, height] = layout.extent || [1, 1];
      return Object.freeze({points: app.unpack(points, Float32Array), width, height, links});
    },
    shape() {
      return `${this.layout.size} ${this.layout.width || this.layout.extent}`;
    },
    mostZoom() {
      const across = Math.max(this.plan.width, this.plan.height, Math.sqrt(this.layout.size));
      return this.layout.extent ? Math.max(16, 2 * across) : Math.max(4, across / 4);
    },
  },
  methods: {
    select(value) {
      if (this.selected !== undefined) this.app.send('select', {value});
    },
    paint(agents) {
      for (let at = 0; at < agents.length; at += LONGEST_STROKE)
        this.app.send('paint', {
          name: this.brush.name,
          value: agents.slice(at, at + LONGEST_STROKE),
        });
    },
    nameOf(agent) {
      const name = this.layout.names ? this.layout.names[agent] : agent + 1;
      return agent === this.seat ? `${name} (you)` : name;
    },
    factsOf(agent) {
      const {methods, modes, actions, roles, absent, changed, rewards, levels, marks} = this.table,
        row = this.rows[agent];
      return {
        method: this.picture.methods[methods[row]],
        mode: ['', 'DR', 'NR'][modes[row]],
        action: this.picture.actions[actions[row]],
        role: this.picture.roles && this.picture.roles[roles[row]],
        movesSecond: Boolean(this.picture.turns && roles[row]),
        satOut: Boolean(absent[row]),
        game: this.picture.games?.[this.table.games[row]],
        isNew: Boolean(changed[row]),
        level: levels[row],
        mark: marks[row],
        reward: rewards[row],
      };
    },
    describe({method, mode, action, role, satOut, isNew, reward, level, mark, game}) {
      const {played, noun, state, trait, scale, window: cycles} = this.picture,
        exact = value => EXACT.format(Number(value.toFixed(12)) || 0).replace('-', '−');
      const deed = satOut
        ? 'Sat out, with no partner'
        : `Played ${noun && `${noun} `}${action}, got ${exact(reward)}`;
      const how = isNew ? ', just taken up' : played && mode && !satOut ? `, in ${mode}` : '';
      return [
        role && `The ${role}`,
        game,
        `Method ${method}${how}`,
        played ? deed : 'Yet to play',
        cycles && !isNaN(mark) && `${scale[0]}, of the last ${cycles}: ${this.app.number(mark)}`,
        state && `${state} ${exact(level)}`,
        trait &&
          `Its ${trait.name}: ${trait.words.length ? trait.words[mark] || 'another' : exact(mark)}`,
      ].filter(Boolean);
    },
  },
};
</script>
