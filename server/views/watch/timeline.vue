<!-- Agents by cycles. NR is a full-height blue bar, DR a lower orange one; a dot marks a defection.
     In other games a move is a letter, or a dash that lies higher for a later action. -->
<template>
  <section class="timeline card">
    <div class="row heading">
      <b>{{ title }}</b>
      <span class="muted span">{{
        frame.trained
          ? `up to round ${app.whole(frame.cycle - frame.trained)}`
          : frame.cycle
            ? `cycles ${app.whole(data.first)} to ${app.whole(frame.cycle)}`
            : 'each cycle will be one column'
      }}</span>
      <span class="muted">{{ key }}</span>
    </div>
    <div
      class="lanes"
      :style="{
        height:
          Math.min(6.4, Math.max(2, (actions.are_c_and_d ? 1.2 : 2) * data.lines.length)) + 'em',
      }"
    >
      <div class="names" :class="{tight: data.lines.length > 6}">
        <span
          v-for="line in data.lines"
          :key="line.agent"
          :class="{chosen: line.agent === frame.selected}"
          >{{ line.name }}</span
        >
      </div>
      <canvas
        ref="canvas"
        role="img"
        title="Click to go back to a cycle"
        aria-label="Each agent's mode in recent cycles"
        @click="click"
      ></canvas>
    </div>
  </section>
</template>
<script>
// For no mode, DR and NR: a bar's colour and height, and the colour of a dot on it.
const BARS = [
  ['#d5d9e0', 0.65, '#16202c'],
  ['#e69f00', 0.6, '#16202c'],
  ['#0072b2', 0.9, '#ffffff'],
];
const UNPLAYED = ['#eceef2', 0.1];
const SAT_OUT = -2; // in place of a code

const LETTERED = 7; // the width of a cycle, in pixels, from which it has room for a letter

// A code is 3 * action + mode, or -1 where it is not known.
const decoded = code => ({action: Math.floor(code / 3), mode: code % 3});

module.exports = {
  props: ['frame', 'actions', 'methodColours'],
  inject: ['app'],
  data: () => ({roomy: true}),
  computed: {
    data() {
      return this.frame.timeline;
    },
    showsModes() {
      const codes = this.data.lines.flatMap(line => line.codes);
      const {are_c_and_d, have_modes} = this.actions;
      return (are_c_and_d && have_modes) || codes.some(code => decoded(code).mode > 0);
    },
    title() {
      const what = this.showsModes ? 'Modes' : 'Moves';
      if (this.data.lines.length === 1) return `Its ${what.toLowerCase()}`;
      if (this.data.everyone) return `Each agent's ${what.toLowerCase()}`;
      return `Its and its partners' ${what.toLowerCase()}`;
    },
    // One for each action, if they tell the actions apart.
    letters() {
      const initials = this.actions.names.map(name => name[0]);
      return this.roomy && new Set(initials).size === initials.length ? initials : null;
    },
    key() {
      const {are_c_and_d, spans, noun} = this.actions,
        dash = `dash: from ${spans}`,
        move = are_c_and_d ? 'dot: played D' : this.letters ? `mark: its ${noun || 'move'}` : dash;
      const {lines} = this.data;
      return [
        this.showsModes && 'tall blue: NR · low orange: DR',
        move,
        lines.some(line => line.codes.includes(SAT_OUT)) && 'hollow: sat out',
        lines[0].methods && 'stripe: method',
      ]
        .filter(Boolean)
        .join(' · ');
    },
  },
  mounted() {
    this.observer = new ResizeObserver(this.resize);
    this.observer.observe(this.$refs.canvas);
  },
  beforeDestroy() {
    this.observer.disconnect();
  },
  updated() {
    this.draw();
  },
  methods: {
    resize() {
      const canvas = this.$refs.canvas;
      canvas.width = Math.round(canvas.clientWidth * window.devicePixelRatio);
      canvas.height = Math.round(canvas.clientHeight * window.devicePixelRatio);
      this.roomy = canvas.clientWidth >= LETTERED * this.data.lines[0].codes.length;
      this.draw();
    },
    draw() {
      const canvas = this.$refs.canvas,
        pen = canvas.getContext('2d'),
        {lines} = this.data;
      const [columns, rows] = [lines[0].codes.length, lines.length];
      const cell = {wide: canvas.width / columns, tall: canvas.height / rows};
      pen.clearRect(0, 0, canvas.width, canvas.height);
      pen.font = `700 ${Math.min(1.25 * cell.wide, 0.6 * cell.tall)}px sans-serif`;
      pen.textAlign = 'center';
      lines.forEach((line, row) =>
        line.codes.forEach((code, column) => this.drawCycle(pen, code, column, row, cell)),
      );
      lines.forEach((line, row) => this.drawMethods(pen, line.methods || [], row, cell));
    },
    drawMethods(pen, methods, y, {wide, tall}) {
      methods.forEach((label, x) => {
        pen.fillStyle = this.methodColours[label] || 'transparent';
        pen.fillRect(x * wide, (y + 0.82) * tall, wide + 0.5, 0.16 * tall);
      });
    },
    // Sizes are shares of the cell.
    drawCycle(pen, code, x, y, {wide, tall}) {
      const box = (colour, left, top, width, height) => {
        pen.fillStyle = colour;
        pen.fillRect((x + left) * wide, (y + top) * tall, width * wide, height * tall);
      };
      if (code === SAT_OUT) {
        box('#8b8f98', 0, 0.4, 0.9, 0.5);
        return box('#ffffff', 0.12, 0.46, 0.66, 0.38);
      }
      const {action, mode} = decoded(code),
        [colour, height, ink] = code < 0 ? UNPLAYED : this.barOf(action, mode);
      box(colour, 0, 0.9 - height, 0.9, height);
      if (code < 0) return;
      if (this.actions.are_c_and_d) {
        if (action) box(ink, 0.28, 0.53, 0.34, 0.19);
      } else if (this.letters) {
        pen.fillStyle = ink;
        pen.fillText(this.letters[action], (x + 0.45) * wide, (y + 0.78) * tall, 0.9 * wide);
      } else {
        const rise = (height - 0.16) * this.actions.heights[action];
        box(ink, 0.1, 0.77 - rise, 0.7, 0.1);
      }
    },
    barOf(action, mode) {
      if (this.showsModes) return BARS[mode];
      const colour = this.actions.colours[action];
      return [colour, 0.9, this.app.inkOn(colour)];
    },
    click(event) {
      const box = this.$refs.canvas.getBoundingClientRect(),
        lines = this.data.lines;
      const row = Math.min(
        lines.length - 1,
        Math.floor(((event.clientY - box.top) / box.height) * lines.length),
      );
      const cycle =
        this.data.first +
        Math.floor(((event.clientX - box.left) / box.width) * lines[0].codes.length);
      this.app.send('select', {value: lines[row].agent});
      if (cycle <= this.frame.cycle && cycle >= this.frame.first)
        this.app.send('go', {value: cycle});
    },
  },
};
</script>
