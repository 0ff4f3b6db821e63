<!-- The inspector's Change tab: what can be done to an agent or the game in mid-run. -->
<template>
  <div class="form">
    <p class="muted hint">
      These do not restart the run. If you go back before one, playing on makes it again. Reset
      drops them all.
    </p>
    <dl-field
      v-if="agent.actions.length > 4"
      label="Force its next move"
      name="now-force"
      :value="agent.forced || ''"
      :options="[['', 'Left to the agent'], ...agent.actions.map(name => [name, name])]"
      @change="change('force', $event || null)"
    ></dl-field>
    <div v-else class="field">
      <span>Force its next move</span>
      <div class="row wrap">
        <button
          v-for="action in agent.actions"
          :key="action"
          :aria-pressed="agent.forced === action"
          @click="change('force', agent.forced === action ? null : action)"
        >
          Force {{ action }}
        </button>
      </div>
    </div>
    <dl-field
      label="Its method"
      name="now-method"
      :value="agent.plays"
      :options="methods"
      @change="change('method', $event)"
    ></dl-field>
    <dl-declared
      :key="agent.plays"
      class="own"
      :fields="agent.parameters"
      prefix="now-"
      @change="change"
    ></dl-declared>
    <dl-declared :fields="agent.traits" prefix="now-" @change="change"></dl-declared>
    <dl-field
      v-if="agent.can_set_neighbors && listable(agent.neighbors)"
      label="Its neighbours, whose rewards NR counts"
      name="now-neighbors"
      :value="names(agent.neighbors)"
      @change="change('neighbors', $event)"
    ></dl-field>
    <dl-field
      v-if="agent.can_set_partners && listable(agent.partners)"
      label="Its partners (may reset its tables)"
      name="now-partners"
      :value="names(agent.partners)"
      @change="change('partners', $event)"
    ></dl-field>
    <dl-field
      label="Switch the game for everyone"
      name="now-game"
      value=""
      :options="[['', 'Now: ' + scene.game.title], ...scene.switches]"
      @change="$event && change('game', $event)"
    ></dl-field>
    <details v-if="scene.game_fields.length">
      <summary>Change the game's parameters</summary>
      <dl-declared
        :key="scene.game.title"
        :fields="scene.game_fields"
        prefix="now-game."
        @change="(name, value) => change(`game.${name}`, value)"
      ></dl-declared>
    </details>
    <details>
      <summary>Its learning parameters</summary>
      <dl-declared :fields="agent.shared" prefix="now-" @change="change"></dl-declared>
    </details>
  </div>
</template>

<script>
module.exports = {
  props: ['scene', 'agent'],
  inject: ['app'],
  computed: {
    methods() {
      const known = this.scene.methods,
        plays = this.agent.plays;
      return known.some(([name]) => name === plays) ? known : [[plays, plays], ...known];
    },
  },
  methods: {
    change(name, value) {
      this.app.send('intervene', {name, value});
    },
    listable: list => list.count === list.named.length,
    names: list => list.named.map(([, name]) => name).join(', '),
  },
};
</script>
