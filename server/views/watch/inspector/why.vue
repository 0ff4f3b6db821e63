<!-- The inspector's Why tab: the reason for an agent's last cycle, and what it will do next. -->
<template>
  <div>
    <p v-if="agent.place" class="hint place">{{ agent.place }}</p>
    <p v-if="seated" class="reason">
      You are playing this agent. Click another to see how it takes your moves.
    </p>
    <template v-else-if="why">
      <p v-if="why.played_as !== agent.method" class="muted hint">
        It played this cycle as {{ why.played_as }}.
      </p>
      <p v-if="why.saw" class="hint saw">{{ why.saw }}</p>
      <p v-if="why.first_move" class="answered">
        It was {{ why.first_move }}, and played <b>{{ agent.played }}</b
        >.
      </p>
      <p class="reason" :class="why.mode">{{ why.reason }}</p>
      <p v-for="sentence in why.society" :key="sentence" class="reason story">{{ sentence }}</p>
      <ol class="conditions">
        <li v-for="([name, holds, numbers], i) in why.conditions" :key="i">
          <span class="row"
            ><span class="grow">{{ name }}?</span
            ><b :class="{yes: holds}">{{ holds ? 'Yes' : 'No' }}</b></span
          >
          <small>{{ numbers }}</small>
        </li>
      </ol>
      <details v-if="why.working" class="detail">
        <summary>How it scores this cycle</summary>
        <p class="hint">{{ why.working }}</p>
      </details>
      <p v-else-if="why.uses_tables && !why.sat_out && (why.mode || why.bonus)" class="sum">
        It learns from <b>{{ app.number(why.evaluation) }}</b
        >: its reward, {{ app.number(why.reward) }}, plus {{ bonusName }},
        {{ app.number(why.bonus) }}.
        <small class="muted">In the equations, what it adds is <i>λ</i>.</small>
      </p>
      <table class="history" aria-label="Its last cycles">
        <tr v-for="[title, show] in historyRows" :key="title">
          <th>{{ title }}</th>
          <td v-for="entry in frame.timeline.history" :key="entry[0]">{{ show(entry) }}</td>
        </tr>
      </table>
      <p v-if="frame.timeline.mean !== null" class="hint">
        Mean reward in
        {{ frame.timeline.known > 1 ? `${frame.timeline.known} recent cycles` : 'one cycle' }}:
        <b>{{ app.number(frame.timeline.mean) }}</b>
      </p>
      <p v-if="frame.timeline.unknown" class="muted hint unknown">
        {{ frame.timeline.unknown }}
      </p>
    </template>
    <div v-else class="intro">
      <p>
        In every cycle each agent plays
        <template v-if="scene.actions.are_c_and_d"
          ><b>C</b> (cooperate) or <b>D</b> (defect)</template
        ><b v-else>{{ choiceWords }}</b
        >, and gets a reward.
        <template v-if="introducesModes"
          >It learns from how that reward <em>feels</em>, which depends on its
          <b>mode</b>:</template
        >
      </p>
      <template v-if="introducesModes">
        <p class="reason NR"><b>NR</b> counts its neighbours' rewards, on top of its own.</p>
        <p class="reason DR">
          <b>DR</b> counts its own gain or loss: how much its reward just rose or fell.
        </p>
      </template>
      <p v-if="agent.switches">
        This agent's method, <b>{{ agent.method }}</b
        >, switches between two modes, NR and DR.
      </p>
      <p>
        Press <b>Play</b> or <b>Step</b>, and this panel says why the agent
        {{ introducesModes ? 'is in one or the other' : 'moved as it did' }}. Click any agent to
        follow it.
      </p>
    </div>
    <div v-if="agent.forced" class="chances">
      <span
        >Next move: forced to <b>{{ agent.forced }}</b></span
      >
    </div>
    <dl-chances
      v-else-if="agent.chances && !seated"
      :names="agent.actions"
      :chances="agent.chances"
      :actions="scene.actions"
    ></dl-chances>
    <p v-if="agent.answers && agent.chances && !seated && !agent.forced" class="muted hint">
      That is if it is {{ agent.answers }} the same again. It sees the move before it answers.
    </p>
    <p
      v-else-if="agent.looks_again && agent.chances && !seated && !agent.forced"
      class="muted hint"
    >
      That is with a partner like this one. It looks at each new one first.
    </p>
    <p v-for="{name, title, value} in agent.traits" :key="name" class="patch">
      {{ title }} now: <b>{{ value }}</b>
    </p>
    <p v-for="{title, value} in agent.patch" :key="title" class="patch">
      {{ title }} here: <b>{{ value }}</b>
    </p>
    <div v-for="[title, list] in lists" :key="title" class="row wrap chips">
      <span>{{ title }}</span>
      <button v-for="[index, name] in list.named" :key="index" @click="select(index)">
        {{ name }}
      </button>
      <span v-if="!list.count || list.count > list.named.length" class="muted">{{
        list.count ? `and ${list.count - list.named.length} more` : 'nobody'
      }}</span>
    </div>
  </div>
</template>

<script>
const BONUSES = {NR: "its neighbours' rewards", DR: 'the change in its reward'};

const shortened = name => (name.length > 6 ? `${name.slice(0, 4)}…` : name);
const initialled = name => (name.length > 5 ? `${name.slice(0, 2)}…${name.slice(-2)}` : name);

module.exports = {
  props: ['scene', 'frame'],
  inject: ['app'],
  computed: {
    agent() {
      return this.frame.agent;
    },
    seated() {
      return Boolean(this.frame.seat) && this.frame.seat.agent === this.frame.selected;
    },
    why() {
      return this.agent.why;
    },
    introducesModes() {
      return this.scene.actions.have_modes && this.agent.feels;
    },
    choiceWords() {
      const names = this.agent.actions,
        last = names[names.length - 1],
        {noun} = this.scene.actions;
      if (names.length > 5)
        return `one of ${names.length} ${noun || 'move'}s, ${names[0]} to ${last}`;
      return `${noun} ${names.slice(0, -1).join(', ')} or ${last}`;
    },
    bonusName() {
      const isPlain = this.agent.plays === this.agent.method;
      return (isPlain && BONUSES[this.why.mode]) || 'a bonus of its own';
    },
    lists() {
      const {partners, neighbors} = this.agent;
      if (partners.all !== neighbors.all)
        return [
          ['Partners', partners],
          ['Neighbours, whom NR counts', neighbors],
        ];
      if (this.agent.links_change) return [['Next partners', partners]];
      return [[this.introducesModes ? 'Partners (its neighbours)' : 'Partners', partners]];
    },
    historyRows() {
      const {
          trained,
          timeline: {history},
        } = this.frame,
        methods = new Set(history.map(entry => entry[4])),
        hasModes = history.some(entry => entry[3]);
      return [
        trained
          ? ['Round', ([cycle]) => (cycle > trained ? cycle - trained : '–')]
          : ['Cycle', ([cycle]) => (cycle > 99999 ? `…${String(cycle).slice(-3)}` : cycle)],
        ['Played', entry => (entry[1] === null ? 'out' : shortened(this.agent.actions[entry[1]]))],
        ['Reward', entry => this.app.number(entry[2])],
        ...(hasModes ? [['Mode', entry => ['none', 'DR', 'NR'][entry[3]]]] : []),
        ...(methods.size > 1 ? [['Method', entry => initialled(entry[4])]] : []),
      ];
    },
  },
  methods: {
    select(value) {
      this.app.send('select', {value});
    },
  },
};
</script>
