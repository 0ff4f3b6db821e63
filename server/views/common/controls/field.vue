<!-- A labelled input or choice. It keeps what was typed until the server has taken it.

A refused value stays, with the reason, until it is corrected or Escape is pressed. For a `cell`,
the table shows the reason. -->
<template>
  <label class="field" :class="{inline}" @keydown.esc="revert" @focusout="leave">
    <span v-if="label">
      {{ label }}
      <small v-if="symbol || hint" class="muted"
        ><i v-if="symbol">{{ symbol }}</i
        >{{ symbol && hint ? ': ' : '' }}{{ hint }}</small
      >
    </span>
    <select
      v-if="options"
      ref="control"
      v-model="draft"
      :aria-label="title"
      :aria-invalid="invalid"
      @change="commit"
    >
      <option v-for="[key, text] in under()" :key="key" :value="key">{{ text }}</option>
      <optgroup v-for="group in groups" :key="group" :label="group">
        <option v-for="[key, text] in under(group)" :key="key" :value="key">{{ text }}</option>
      </optgroup>
    </select>
    <input
      v-else
      ref="control"
      v-model="draft"
      :placeholder="placeholder"
      :aria-label="title"
      :aria-invalid="invalid"
      spellcheck="false"
      autocomplete="off"
      @input="typing = true"
      @keydown.enter="refusal && !typing && commit()"
      @change="commit"
    />
    <small v-if="meaning" class="muted means">{{ meaning }}</small>
    <small v-if="problem" class="problem" role="alert">{{ problem }}</small>
  </label>
</template>
<script>
module.exports = {
  props: {
    label: String,
    symbol: String,
    hint: String,
    meaning: String,
    title: String,
    name: String,
    value: {},
    options: Array, // each is [value, text], and perhaps a heading to go under
    placeholder: String,
    inline: Boolean,
    cell: Boolean,
  },
  inject: ['app'],
  data() {
    return {draft: this.value, typing: false, unanswered: 0};
  },
  computed: {
    groups() {
      return [...new Set(this.options.map(([, , group]) => group))].filter(Boolean);
    },
    refusal() {
      return this.app.refusals.find(each => each.source === this);
    },
    problem() {
      if (this.refusal && !this.cell) return this.refusal.text;
      return this.name ? this.app.problem(this.name) : null;
    },
    invalid() {
      return Boolean(this.refusal || this.problem);
    },
  },
  watch: {
    value: 'follow',
  },
  beforeDestroy() {
    this.gone = true;
    this.app.withdraw(this);
  },
  methods: {
    under(heading) {
      return this.options.filter(([, , group]) => group === heading);
    },
    commit() {
      this.typing = false;
      const isAsBefore = String(this.draft).trim() === String(this.value);
      if (this.refusal && !this.unanswered && isAsBefore) return this.revert();
      this.app.sendingFrom(this, () => this.$emit('change', this.draft));
    },
    // A choice keeps its place while it has the focus, so that the arrow keys can go on from there.
    answered() {
      this.unanswered -= 1;
      if (!this.options || !this.hasFocus()) this.$nextTick(this.follow);
    },
    leave() {
      this.typing = false;
      this.follow();
    },
    // Show the server's value, unless the user's is newer. Selected text stays selected.
    follow() {
      if (this.gone || this.typing || this.unanswered || this.refusal) return;
      const input = this.$refs.control;
      const reselect =
        this.draft !== this.value && this.hasFocus() && input.selectionEnd > input.selectionStart;
      this.draft = this.value;
      if (reselect) this.$nextTick(() => input.select());
    },
    hasFocus() {
      return this.$refs.control === document.activeElement;
    },
    revert() {
      this.app.withdraw(this);
      this.leave();
    },
  },
};
</script>
