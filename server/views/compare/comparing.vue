<!-- The tabs of Compare, each of which is a page of its own. -->
<template>
  <dl-tabs :value="titles[app.scene.page]" :names="Object.values(titles)" @input="turn"></dl-tabs>
</template>
<script>
const TITLES = {compare: 'Two settings', tournament: 'Tournament', table3: "The paper's Table 3"};

module.exports = {
  inject: ['app'],
  computed: {
    titles() {
      const {page, has_what_if} = this.app.scene;
      return has_what_if || page === 'whatif' ? {...TITLES, whatif: 'What if'} : TITLES;
    },
  },
  methods: {
    turn(title) {
      const name = Object.keys(this.titles).find(page => this.titles[page] === title);
      this.app.send('page', {name});
    },
  },
};
</script>
