<!-- Many agents: where each lies on the screen, and which one is pointed at. -->
<template>
  <div class="crowd">
    <component
      :is="layout.districts ? 'dl-districts' : 'dl-painting'"
      ref="painting"
      v-bind="{layout, picture, plan, codes, selected, near, seat, factsOf, places}"
      tabindex="0"
      role="img"
      aria-label="The population. Arrow keys move the selection, + and − zoom, Shift and arrows pan."
      @click.native="click"
      @pointermove.native="$event.buttons || point($event)"
      @pointerleave.native="$emit('point', null)"
      @keydown.native="key"
    ></component>
    <dl-brush
      v-if="brush"
      ref="brush"
      v-bind="{brush, places}"
      :size="layout.size"
      :under="layout.districts && agentUnder"
      @paint="$emit('paint', $event)"
    ></dl-brush>
    <span v-if="seat >= 0" class="you" :style="flag"><b>You</b>{{ yourDeed }}</span>
  </div>
</template>
<script>
const REACH = 12; // pixels by which a click may miss
const RIM = 8; // pixels around a map
const DIRECTIONS = {ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowRight: [1, 0], ArrowLeft: [-1, 0]};

// The width of a district, if all were equal squares.
const cellOf = ({size}, {width, height}, scale) => scale * Math.sqrt((width * height) / size);

// The scale from a plan's units to pixels, and an agent's radius, when everyone is shown.
function fitted(layout, plan, {width, height}) {
  if (layout.kind === 'lattice') {
    const cell = Math.min(width / plan.width, height / plan.height);
    return {across: cell, down: cell, radius: cell / 2};
  }
  const side = Math.min(width, height),
    onRing = layout.round ? (1.8 * side) / layout.size : Infinity;
  const radius = Math.max(1.2, Math.min(side / 28, (0.28 * side) / Math.sqrt(layout.size), onRing));
  const rim = layout.districts ? RIM : 4 * radius,
    [wide, tall] = [width - rim, height - rim];
  if (layout.extent) {
    const across = Math.min(wide / plan.width, tall / plan.height);
    return {
      across,
      down: across,
      radius: layout.districts ? cellOf(layout, plan, across) / 2 : radius,
    };
  }
  return {across: Math.min(wide, 1.4 * tall), down: Math.min(tall, 1.2 * wide), radius};
}

module.exports = {
  props: [
    'layout',
    'picture',
    'plan',
    'codes',
    'selected',
    'near',
    'seat',
    'factsOf',
    'view',
    'brush',
  ],
  inject: ['app'],
  data: () => ({box: {width: 0, height: 0}}),
  computed: {
    isTiled() {
      return this.layout.kind === 'lattice' || Boolean(this.layout.districts);
    },
    fit() {
      return fitted(this.layout, this.plan, this.box);
    },
    // In pixels: the box, the picture's corner and scale in it, and each agent's centre.
    places() {
      const {box, plan, view, fit} = this;
      const [across, down] = [fit.across * view.scale, fit.down * view.scale];
      const left = this.corner(box.width, across * plan.width, view.x),
        top = this.corner(box.height, down * plan.height, view.y);
      // The dots of a network grow more slowly than the gaps, so that a tangle comes apart.
      const radius = fit.radius * view.scale ** (this.isTiled ? 1 : 0.7);
      const at = i => [left + across * plan.points[2 * i], top + down * plan.points[2 * i + 1]];
      return {...box, left, top, across, down, radius, at};
    },
    flag() {
      const {at, radius, width} = this.places,
        [x, y] = at(this.seat),
        gap = 3 * radius + 6; // clear of the nearest neighbours
      const below = y < gap + 30;
      return {
        left: `${x}px`,
        top: `${below ? y + gap : y - gap}px`,
        transform: `translate(${(-100 * x) / width}%, ${below ? 0 : -100}%)`,
      };
    },
    yourDeed() {
      const {action, reward, satOut} = this.picture.played ? this.factsOf(this.seat) : {};
      if (satOut) return ' sat out';
      return action ? `: ${action} got ${this.app.number(reward)}` : '';
    },
  },
  watch: {
    fit({across, down, radius}, before) {
      if (across === before.across && down === before.down && this.box === this.fittedTo) return;
      const {plan, box} = this,
        rim = this.isTiled ? 0 : 4 * radius;
      const [width, height] = [across * plan.width + rim, down * plan.height + rim];
      this.fittedTo = box;
      this.$emit('fit', {x: width / box.width || 1, y: height / box.height || 1});
    },
    selected(agent) {
      const {at, width, height} = this.places,
        [x, y] = at(agent);
      if (x < 0 || x > width || y < 0 || y > height)
        this.$emit('reveal', {x: x / width, y: y / height});
    },
  },
  mounted() {
    this.observer = new ResizeObserver(() => {
      this.box = {width: this.$el.clientWidth, height: this.$el.clientHeight};
    });
    this.observer.observe(this.$el);
  },
  beforeDestroy() {
    this.observer.disconnect();
  },
  methods: {
    // Where a picture of some length starts along one side: it is centred in the zoomed box.
    corner(side, length, shift) {
      return shift * side + (side * this.view.scale - length) / 2;
    },
    agentUnder(point) {
      return this.$refs.painting.agentUnder(point);
    },
    agentAt({clientX, clientY}) {
      const {left, top} = this.$el.getBoundingClientRect(),
        {at, radius} = this.places;
      if (this.layout.districts) return this.agentUnder([clientX - left, clientY - top]);
      let nearest = null,
        least = (this.layout.cells ? Math.max(1.42 * radius, REACH) : 1.5 * radius + REACH) ** 2;
      for (let i = 0; i < this.layout.size; i++) {
        const [x, y] = at(i),
          squared = (left + x - clientX) ** 2 + (top + y - clientY) ** 2;
        if (squared < least) [nearest, least] = [i, squared];
      }
      return nearest;
    },
    point(event) {
      const agent = this.agentAt(event);
      this.$emit('point', agent === null ? null : {agent, x: event.clientX, y: event.clientY});
      return agent;
    },
    click(event) {
      const agent = this.point(event);
      if (agent !== null) this.$emit('select', agent);
    },
    key(event) {
      if (event.key === 'Enter' && this.brush) return this.$refs.brush.dab(this.selected);
      const {height = 1, size} = this.layout;
      const step = {ArrowUp: 1, ArrowDown: -1, ArrowRight: height, ArrowLeft: -height}[event.key];
      if (!step || event.shiftKey || this.selected === undefined) return;
      const isScattered = this.layout.cells || this.layout.extent,
        next = isScattered ? this.nearestTowards(event.key) : this.selected + step;
      this.$emit('select', (next + size) % size);
      event.preventDefault();
    },
    // On a map, or among empty cells: the nearest agent on that side, and rather one straight ahead.
    nearestTowards(key) {
      const {at} = this.places,
        [x, y] = at(this.selected),
        [right, down] = DIRECTIONS[key];
      let nearest = this.selected,
        least = Infinity;
      for (let i = 0; i < this.layout.size; i++) {
        const [dx, dy] = [at(i)[0] - x, at(i)[1] - y],
          ahead = dx * right + dy * down,
          cost = ahead + 3 * Math.abs(dx * down + dy * right);
        if (ahead > 0 && cost < least) [nearest, least] = [i, cost];
      }
      return nearest;
    },
  },
};
</script>
