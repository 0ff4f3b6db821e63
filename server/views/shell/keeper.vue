<!-- What a tab keeps across reloads: its token, its opened link, its recipe and its views. -->
<template><span hidden></span></template>
<script>
import {newToken} from '../../shared_js/connection.js';

const PREFIX = 'dilemmas:';
const RECIPE = 'recipe:';
const MAX_RECIPE = 90e6; // characters that the server takes in one message

// The browser may have no room, or allow no storage. The page then keeps things until it closes.
function stored() {
  try {
    const ours = Object.entries(sessionStorage).filter(([key]) => key.startsWith(PREFIX));
    return new Map(ours.map(([key, text]) => [key.slice(PREFIX.length), text]));
  } catch {
    return new Map();
  }
}

function store(name, text) {
  try {
    sessionStorage.removeItem(PREFIX + name);
    if (text !== undefined) sessionStorage.setItem(PREFIX + name, text);
  } catch {
    // See above.
  }
}

module.exports = {
  created() {
    this.kept = stored();
    this.earlier = this.kept.get('token');
    this.token = newToken();
    this.$emit('ready', this);
  },
  methods: {
    keep(name, text) {
      if (this.kept.get(name) === text) return;
      text === undefined ? this.kept.delete(name) : this.kept.set(name, text);
      store(name, text);
    },
    hello() {
      return {token: this.token, earlier: this.earlier, has_recipe: this.partNames().length > 0};
    },
    partNames() {
      const names = [...this.kept.keys()].filter(name => name.startsWith(RECIPE));
      return names.map(name => name.slice(RECIPE.length));
    },
    // The smallest parts first, and as many as fit.
    recipe() {
      const parts = this.partNames().map(name => [name, this.kept.get(RECIPE + name)]);
      let size = 0;
      parts.sort((a, b) => a[1].length - b[1].length);
      return Object.fromEntries(parts.filter(([, text]) => (size += text.length) < MAX_RECIPE));
    },
    note({recipe}) {
      this.earlier = undefined; // the server has dealt with it
      this.keep('token', this.token);
      if (!recipe) return;
      for (const name of this.partNames())
        if (!recipe.names.includes(name)) this.keep(RECIPE + name, undefined);
      for (const [name, text] of Object.entries(recipe.changed)) this.keep(RECIPE + name, text);
    },
    hasOpened(link) {
      return this.kept.get('link') === link;
    },
  },
};
</script>
