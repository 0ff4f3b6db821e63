<!-- The keyboard's shortcuts, and the button for the one that presents. -->
<template><dl-present ref="present"></dl-present></template>
<script>
const MOVES = {1: 0, 2: 1, c: 0, d: 1}; // unless the game has its own

// Whether the control that has the focus has its own use for a key.
function belongsToControl({target, key, ctrlKey, metaKey}) {
  if (target.closest('dialog, textarea')) return true;
  if (target.matches('input[type=range]')) return key.startsWith('Arrow');
  if (target.matches('input[type=checkbox], button, summary')) return key === ' ';
  if (target.matches('select')) return !(ctrlKey || metaKey || /^\d$/.test(key));
  return target.matches('input');
}

module.exports = {
  inject: ['app'],
  mounted() {
    this.target = this.app.wholePage ? document : this.$el.closest('.dl');
    this.target.addEventListener('keydown', this.onKey);
  },
  beforeDestroy() {
    this.target.removeEventListener('keydown', this.onKey);
  },
  methods: {
    onKey(event) {
      if (event.altKey || event.defaultPrevented || belongsToControl(event)) return;
      const key = event.key.toLowerCase(),
        isChord = event.ctrlKey || event.metaKey;
      const action = isChord ? this.undoAction(key, event.shiftKey) : this.actionOf(key);
      if (!action) return;
      action();
      event.preventDefault();
    },
    undoAction(key, withShift) {
      const verb = {z: withShift ? 'redo' : 'undo', y: 'redo'}[key];
      return verb && this.app.history[verb] ? () => this.app.send(verb) : null;
    },
    actionOf(key) {
      const {frame} = this.app,
        {present} = this.$refs;
      const move = frame && frame.seat && this.seatAction(key);
      if (move) return move;
      if (key === 'p' || (key === 'escape' && present.on)) return present.toggle;
      return frame && frame.cycle !== undefined && !frame.seat ? this.playAction(key) : null;
    },
    // In a seat only a move advances the run, since there is no Pause.
    seatAction(key) {
      const {keys} = this.app.frame.moves || {keys: MOVES};
      return key in keys ? () => this.app.send('move', {value: keys[key]}) : null;
    },
    playAction(key) {
      const {app} = this;
      return {
        ' ': () => (app.playing = !app.playing),
        arrowright: () => app.send('step'),
        arrowleft: app.frame.furthest !== undefined && (() => app.send('step', {name: 'back'})),
      }[key];
    },
  },
};
</script>
