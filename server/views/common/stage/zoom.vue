<!-- Zooms and pans its slot by wheel, drag, pinch, buttons and keys. The slot draws the `view`. -->
<template>
  <div class="zoom" @keydown="key">
    <div
      ref="pane"
      class="pane"
      :class="{zoomed: view.scale > 1, painting}"
      @wheel="wheel"
      @pointerdown="press"
      @pointermove="drag"
      @pointerup="release"
      @pointercancel="release"
      @pointerleave="release"
      @click.capture="dragged && $event.stopPropagation()"
    >
      <slot :view="view"></slot>
    </div>
    <div class="row">
      <div class="grow"><slot name="foot"></slot></div>
      <button
        aria-label="Zoom out"
        title="Zoom out (−)"
        :disabled="view.scale === 1"
        @click="zoomBy(1 / 1.5)"
      >
        −
      </button>
      <button
        aria-label="Zoom in"
        title="Zoom in (+)"
        :disabled="view.scale === most"
        @click="zoomBy(1.5)"
      >
        +
      </button>
      <button title="Show everyone (0)" :disabled="view.scale === 1" @click="zoomBy(0)">Fit</button>
    </div>
  </div>
</template>
<script>
const MIDDLE = {x: 0.5, y: 0.5};
const SLACK = 5; // pixels that a click may wander before it is a drag
const ZOOM_KEYS = {'+': 1.5, '=': 1.5, '-': 1 / 1.5, 0: 0};
const PAN_KEYS = {ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};

const within = (value, low, high) => Math.min(high, Math.max(low, value));
// A picture that overflows the pane leaves no gap in it, and one that does not stays wholly in it.
function held(shift, scale, filled) {
  const margin = (1 - filled) / 2,
    stops = [-scale * margin, 1 - scale * (1 - margin)];
  return within(within(shift, Math.min(...stops), Math.max(...stops)), 1 - scale, 0);
}

const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

module.exports = {
  props: {
    most: Number,
    filled: Object, // the shares of the pane that the whole picture fills
    painting: Boolean, // if so, a plain drag is left to the slot
  },
  inject: ['app'],
  // Places are shares of the pane. What lies at p in the whole picture is shown at x + scale * p.
  data: () => ({view: {scale: 1, x: 0, y: 0}, dragged: false}),
  created() {
    this.pointers = new Map(); // the last event of each that is pressed
    this.name = `zoom ${this.app.scene.page} ${this.$vnode.key}`; // The key is the picture's shape.
    this.view = Object.freeze(this.app.recall(this.name, this.view));
  },
  methods: {
    show(scale, x, y) {
      this.view = Object.freeze({
        scale,
        x: held(x, scale, this.filled.x),
        y: held(y, scale, this.filled.y),
      });
      this.app.remember(this.name, this.view);
      this.$emit('move');
    },
    zoomBy(factor, fixed = MIDDLE) {
      const {x, y} = this.view,
        scale = within(this.view.scale * factor, 1, this.most),
        growth = scale / this.view.scale;
      this.show(scale, fixed.x + growth * (x - fixed.x), fixed.y + growth * (y - fixed.y));
    },
    panBy(right, down) {
      this.show(this.view.scale, this.view.x + right, this.view.y + down);
    },
    centreOn({x, y}) {
      this.panBy(MIDDLE.x - x, MIDDLE.y - y);
    },
    placeOf({clientX, clientY}) {
      const box = this.$refs.pane.getBoundingClientRect();
      return {x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height};
    },
    wheel(event) {
      if (this.view.scale === 1 && event.deltaY >= 0) return; // the page may scroll
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      this.zoomBy(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), this.placeOf(event));
    },
    press(event) {
      if (event.button) return;
      this.pointers.set(event.pointerId, event);
      this.dragged = this.pointers.size > 1;
    },
    release(event) {
      this.pointers.delete(event.pointerId);
    },
    drag(event) {
      const last = this.pointers.get(event.pointerId);
      if (!last || (!this.dragged && distance(last, event) < SLACK)) return;
      if (this.painting && this.pointers.size === 1 && !last.shiftKey)
        return this.pointers.set(event.pointerId, event);
      this.dragged = true;
      this.$refs.pane.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event);
      const other = [...this.pointers.values()].find(each => each !== event);
      if (other) this.pinch(last, event, other);
      else this.slide(last, event);
    },
    slide(from, to, share = 1) {
      const [start, end] = [from, to].map(this.placeOf);
      this.panBy(share * (end.x - start.x), share * (end.y - start.y));
    },
    // One finger has moved, and so the point between the two has moved half as far.
    pinch(from, to, other) {
      const [a, b] = [to, other].map(this.placeOf);
      this.slide(from, to, 0.5);
      const growth = distance(to, other) / (distance(from, other) || 1);
      this.zoomBy(growth, {x: (a.x + b.x) / 2, y: (a.y + b.y) / 2});
    },
    key(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const pan = event.shiftKey && PAN_KEYS[event.key];
      if (pan) this.panBy(pan[0] / 5, pan[1] / 5);
      else if (event.key in ZOOM_KEYS) this.zoomBy(ZOOM_KEYS[event.key]);
      else return;
      event.preventDefault();
    },
  },
};
</script>
