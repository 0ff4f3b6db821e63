<!-- A dilemma's settings. `side` is set on the Compare page. -->
<template>
  <div class="form setup">
    <dl-field
      label="Game"
      :name="at('game')"
      :value="setup.game"
      :options="games"
      @change="$event && setOne('game.pick', $event)"
    ></dl-field>
    <details v-if="setup.game_fields.length" class="detail">
      <summary>The game's parameters</summary>
      <dl-declared
        :key="setup.game"
        class="own"
        :fields="setup.game_fields"
        :prefix="at('game.')"
        @change="(name, value) => setOne(`game.${name}`, value)"
      ></dl-declared>
    </details>
    <template v-if="mix && !typed">
      <dl-field
        label="How they learn"
        :name="at('method')"
        :value="mix.main"
        :options="setup.methods"
        @change="setMix('main', $event)"
      ></dl-field>
      <p v-if="mix.words[mix.main]" class="muted hint">{{ mix.words[mix.main] }}</p>
      <dl-declared
        :key="'main ' + mix.main"
        class="own"
        folds
        :fields="mix.fields[mix.main]"
        :prefix="at(mix.main + '.')"
        @change="(name, value) => setMix(`${mix.main}.${name}`, value)"
      ></dl-declared>
      <div class="row end">
        <dl-field
          class="grow"
          label="Mixed with"
          :value="mix.other"
          :options="others"
          @change="setMix('other', $event)"
        ></dl-field>
        <dl-field
          v-if="mix.other"
          class="narrow"
          label="%"
          title="Per cent"
          :value="mix.percent"
          @change="setMix('percent', $event)"
        ></dl-field>
      </div>
      <p v-if="mix.other" class="muted hint">{{ mix.words[mix.other] }} {{ mix.counts }}</p>
      <dl-declared
        v-if="mix.other"
        :key="'other ' + mix.other"
        class="own"
        folds
        :fields="mix.fields[mix.other]"
        :prefix="at(mix.other + '.')"
        @change="(name, value) => setMix(`${mix.other}.${name}`, value)"
      ></dl-declared>
    </template>
    <dl-field
      v-else
      label="How they learn"
      :name="at('method')"
      :value="setup.method"
      @change="set({method: $event})"
    ></dl-field>
    <dl-field
      label="Who plays with whom"
      :name="at('space')"
      :value="space.kind"
      :options="kinds"
      @change="spaces[$event] && setKind($event)"
    ></dl-field>
    <p v-if="space.kind === 'network'" class="muted hint read">{{ space.words }}</p>
    <dl-map
      v-else-if="space.kind === 'map'"
      :space="space"
      :can-load="!side"
      @change="setSpace"
    ></dl-map>
    <div v-else class="row">
      <dl-field
        v-for="name in sizes"
        :key="name"
        class="grow"
        :label="labels[name]"
        :value="space[name]"
        @change="setSpace(name, $event)"
      ></dl-field>
    </div>
    <div v-if="space.kind === 'lattice'" class="row">
      <dl-field
        class="grow"
        title="Neighbourhood"
        :value="space.neighborhood"
        :options="neighborhoods"
        @change="setSpace('neighborhood', $event)"
      ></dl-field>
      <dl-field
        class="grow"
        title="Edges"
        :value="space.torus"
        :options="[
          [true, 'No edges'],
          [false, 'Edges'],
        ]"
        @change="setSpace('torus', $event)"
      ></dl-field>
    </div>
    <p v-if="spaceWords[space.kind]" class="muted hint">{{ spaceWords[space.kind] }}</p>
    <div class="row end">
      <dl-field
        class="grow"
        inline
        label="Seed"
        :name="at('seed')"
        :value="setup.seed"
        @change="set({seed: $event})"
      ></dl-field>
      <button @click="set({seed: ''})">New</button>
    </div>
    <p class="muted hint">Same seed, same luck.</p>
    <details class="learning">
      <summary>Learning parameters</summary>
      <dl-declared :fields="setup.shared" :prefix="at('')" @change="setOne"></dl-declared>
    </details>
    <dl-society
      :rules="setup.society"
      :traits="setup.traits"
      :at="at"
      @change="setOne"
    ></dl-society>
    <details>
      <summary>More settings</summary>
      <div class="form">
        <dl-field
          label="What each one sees"
          :name="at('observe')"
          :value="setup.observe"
          :options="setup.observations"
          @change="set({observe: $event})"
        ></dl-field>
        <dl-field
          v-for="[name, label] in extras"
          :key="name"
          inline
          :label="label"
          :name="at(name)"
          :value="setup[name]"
          @change="set({[name]: $event})"
        ></dl-field>
        <dl-field
          label="First move"
          :name="at('start')"
          :value="setup.start"
          :options="starts"
          @change="set({start: $event})"
        ></dl-field>
        <dl-field
          label="Methods or games by position"
          :name="at('place')"
          :value="setup.place"
          :placeholder="placeExample"
          @change="set({place: $event})"
        ></dl-field>
        <label v-if="mix"><input v-model="typed" type="checkbox" /> Type any mix of methods</label>
        <dl-network v-if="!side"></dl-network>
      </div>
    </details>
  </div>
</template>
<script>
module.exports = {
  props: ['setup', 'side'],
  inject: ['app'],
  data: () => ({
    typed: false,
    first: null,
    spaces: {
      group: ['One group', '4'],
      lattice: ['Lattice: a grid', '20x20'],
      ring: ['Ring', '40'],
      'small-world': ['Small world: ring with shortcuts', '60'],
      'scale-free': ['Scale-free: a few hubs', '100'],
      random: ['Random network', '100'],
      'random-regular': ['Random, equal partners', '100'],
      matching: ['Strangers, matched anew', '100'],
      map: ['Map: districts of a town'],
    },
    spaceWords: {
      lattice: 'Each plays with those within Radius steps. Density is the share of cells in use.',
      'small-world': 'Rewired is the share of links that become shortcuts.',
      matching: 'Each group stays together for that many cycles.',
    },
    labels: {
      size: 'Agents',
      width: 'Width',
      height: 'Height',
      radius: 'Radius',
      degree: 'Partners',
      rewire: 'Rewired',
      density: 'Density',
      group: 'Per group',
      every: 'Cycles',
    },
    neighborhoods: [
      ['von-neumann', '4 around'],
      ['hexagonal', '6 around'],
      ['moore', '8 around'],
    ],
    extras: [
      ['memory', 'Cycles remembered'],
      ['neighbors', 'Neighbours: links away'],
      ['initial_q', 'Worth of a move at first'],
    ],
  }),
  computed: {
    mix() {
      // the server names the larger share first, but the two boxes must not swap
      const mix = this.setup.mix;
      return mix && mix.other && mix.other === this.first
        ? {
            ...mix,
            main: mix.other,
            other: mix.main,
            percent: String(Number((100 - mix.percent).toFixed(8))),
          }
        : mix;
    },
    others() {
      return [['', 'no others'], ...this.setup.methods.filter(([name]) => name !== this.mix.main)];
    },
    starts() {
      const start = this.setup.start,
        usual = [['', 'Left to each agent'], ...this.setup.starts];
      return usual.some(([value]) => value === start) ? usual : [[start, start], ...usual];
    },
    space() {
      return this.setup.space;
    },
    placeExample() {
      if (this.space.kind === 'map') return 'income>25=game:stag-hunt';
      return `${this.space.kind === 'lattice' ? '0:5,0:5' : '0'}=${this.setup.fixed}`;
    },
    sizes() {
      return Object.keys(this.labels).filter(name => name in this.space);
    },
    games() {
      return this.setup.game ? this.setup.games : [['', this.setup.game_name], ...this.setup.games];
    },
    kinds() {
      const kinds = Object.entries(this.spaces).map(([kind, [title]]) => [kind, title]);
      return this.space.kind === 'network' ? [['network', this.space.name], ...kinds] : kinds;
    },
  },
  methods: {
    at(name) {
      return this.side ? `${this.side}-${name}` : name;
    },
    set(value) {
      this.app.send('set', {name: this.side || '', value});
    },
    setOne(name, value) {
      this.set({[name]: value});
    },
    setKind(kind) {
      const size = kind === 'group' && this.setup.has_roles ? 2 : this.spaces[kind][1];
      this.set({
        space: kind === 'map' ? 'town' : `${kind}:${size}`,
        size: '',
        place: '',
        observe: '',
      });
    },
    setSpace(part, value) {
      this.set({[`space.${part}`]: value});
    },
    setMix(part, value) {
      const answered = this.app.waiting === null,
        first = (!answered && this.first) || this.mix.main;
      this.set({[`method.${part}`]: value, 'method.first': first});
      this.first = part === 'main' ? value : first;
    },
  },
};
</script>
