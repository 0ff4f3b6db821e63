<!-- Which method or game to paint onto the picture, if any, and how wide the brush is. -->
<template>
  <div class="row wrap palette">
    <select v-model="name" aria-label="Paint" @change="parameters = ''">
      <option value="">{{ name ? 'Stop painting' : `Paint ${offer}…` }}</option>
      <optgroup v-for="(some, heading) in groups" :key="heading" :label="heading">
        <option v-for="[each, , title] in some" :key="each" :value="each">
          Paint: {{ title }}
        </option>
      </optgroup>
    </select>
    <template v-if="brush">
      <select v-model="width" aria-label="Width of the brush">
        <option v-for="each in [1, 3, 7, 15]" :key="each" :value="each">{{ each }} wide</option>
      </select>
      <input
        v-if="paint[3]"
        v-model.trim="parameters"
        :placeholder="paint[3]"
        aria-label="Other parameters for the game that is painted"
        spellcheck="false"
      />
      <small class="muted">Drag, or press Enter. Shift or two fingers pan.</small>
    </template>
  </div>
</template>
<script>
const isGame = ([name]) => name.startsWith('game:');

module.exports = {
  props: {paints: Array}, // [name, colour, title, a game's parameters]
  inject: ['app'],
  data: () => ({name: '', width: 1, parameters: ''}),
  mounted() {
    Object.assign(this, this.app.recall('brush', {}));
  },
  computed: {
    groups() {
      const games = this.paints.filter(isGame);
      return {
        ...(games.length && {Games: games}),
        Methods: this.paints.filter(each => !isGame(each)),
      };
    },
    offer() {
      return this.groups.Games ? 'a game or a method' : 'a method';
    },
    paint() {
      return this.paints.find(([name]) => name === this.name);
    },
    brush() {
      if (!this.paint) return null;
      const name = isGame(this.paint) ? `${this.name}|${this.parameters}` : this.name;
      return {name, colour: this.paint[1], width: this.width};
    },
  },
  watch: {
    brush(brush) {
      if (!brush) this.name = '';
      this.app.remember('brush', {name: this.name, width: this.width, parameters: this.parameters});
      this.$emit('change', brush);
    },
  },
  beforeDestroy() {
    this.$emit('change', null);
  },
};
</script>
