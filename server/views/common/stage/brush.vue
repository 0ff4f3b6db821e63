<!-- Lies over the picture and gathers the agents that a stroke covers. It shows them until the server
     has answered. A second finger gives the stroke up, and Shift leaves a drag to pan. -->
<template>
  <canvas
    class="brush"
    @pointerdown="press"
    @pointermove="drag"
    @pointerup="release"
    @lostpointercapture="giveUp"
  ></canvas>
</template>
<script>
const STEP = 4; // pixels between the points of a stroke that are looked up on a map

// The square of the distance from a point to the line between two others.
function squaredDistance([x, y], [x1, y1], [x2, y2]) {
  const [dx, dy] = [x2 - x1, y2 - y1],
    along = Math.min(1, Math.max(0, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1)));
  return (x1 + along * dx - x) ** 2 + (y1 + along * dy - y) ** 2;
}

module.exports = {
  props: ['brush', 'places', 'size', 'under'], // On a map, `under` finds the district at a point.
  inject: ['app'],
  watch: {
    'app.frames'() {
      if (!this.stroke) this.wipe();
    },
  },
  methods: {
    press(event) {
      if (!event.isPrimary) return this.giveUp();
      if (event.button || event.shiftKey) return;
      this.app.playing = false;
      this.$el.setPointerCapture(event.pointerId);
      this.wipe();
      this.stroke = {agents: new Set(), last: this.pointOf(event)};
      this.drag(event);
    },
    drag(event) {
      if (!this.stroke) return;
      const {stroke, places} = this,
        pen = this.$el.getContext('2d'),
        side = 2 * places.radius;
      const from = stroke.last,
        to = (stroke.last = this.pointOf(event));
      pen.fillStyle = this.brush.colour;
      for (const agent of this.covered(from, to)) {
        stroke.agents.add(agent);
        pen.fillRect(...places.at(agent).map(middle => middle - side / 2), side, side);
      }
    },
    release() {
      const {stroke} = this;
      this.stroke = null;
      if (stroke) this.$emit('paint', [...stroke.agents]);
    },
    giveUp() {
      if (this.stroke) this.wipe();
      this.stroke = null;
    },
    // For the keyboard.
    dab(agent) {
      const point = this.places.at(agent);
      this.$emit('paint', this.covered(point, point));
    },
    // The agents within half the brush's width of a line, and the cell or districts under it.
    covered(from, to) {
      const {at, radius} = this.places,
        reach = ((this.brush.width - Boolean(this.under)) * radius) ** 2;
      const crossed = this.under && this.districtsAlong(from, to);
      const isCovered = agent =>
        squaredDistance(at(agent), from, to) <= reach ||
        (crossed
          ? crossed.has(agent)
          : at(agent).every((each, axis) => Math.abs(each - to[axis]) < radius));
      return [...Array(this.size).keys()].filter(isCovered);
    },
    districtsAlong(from, to) {
      const steps = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / STEP) || 1,
        pointAt = step => from.map((start, axis) => start + ((to[axis] - start) * step) / steps);
      return new Set(Array.from({length: steps + 1}, (_, step) => this.under(pointAt(step))));
    },
    pointOf({clientX, clientY}) {
      const {left, top} = this.$el.getBoundingClientRect();
      return [clientX - left, clientY - top];
    },
    wipe() {
      Object.assign(this.$el, {width: this.places.width, height: this.places.height});
    },
  },
};
</script>
