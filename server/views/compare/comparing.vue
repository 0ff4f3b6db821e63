<!-- The tabs of the Compare page. What if is among them, though it is a page of its own. -->
<template>
  <dl-tabs :value="titles[tab]" :names="Object.values(titles)" @input="turn"></dl-tabs>
</template>
<script>
const TITLES = {settings: 'Two settings', tournament: 'Tournament', table: "The paper's Table 3"};

module.exports = {
  props: ['tab', 'hasWhatIf'],
  inject: ['app'],
  computed: {
    titles() {
      return this.hasWhatIf ? {...TITLES, whatif: 'What if'} : TITLES;
    },
  },
  methods: {
    turn(title) {
      const value = Object.keys(TITLES).find(key => TITLES[key] === title);
      if (!value) return this.app.send('page', {name: 'whatif'});
      if (this.tab === 'whatif') this.app.send('page', {name: 'compare'});
      this.app.send('part', {name: 'tab', value});
    },
  },
};
</script>
