<!-- Paints a map's districts on a canvas, and knows which one lies under a point. -->
<template><canvas></canvas></template>
<script>
import {INK, cleanPen, drawOwnLinks, drawRegionBorders} from '../../../shared_js/canvas.js';

const SCALE = 1000; // of paths. Browsers round the coordinates of a path that is tiny.
const LETTER = 6; // pixels of width that a name needs for each of its letters
const LINE = 13; // pixels of height
const MOST_LABELS = 400;

// Each district's path and the box around it, from rings that lie end to end.
function shapesOf(corners, lengths, owners) {
  const shapes = [];
  let first = 0;
  lengths.forEach((length, ring) => {
    const shape = (shapes[owners[ring]] ||= {
      path: new Path2D(),
      left: 1,
      top: 1,
      right: 0,
      bottom: 0,
    });
    for (let i = first; i < first + length; i++) {
      const [x, y] = [corners[2 * i], corners[2 * i + 1]];
      shape.path[i === first ? 'moveTo' : 'lineTo'](SCALE * x, SCALE * y);
      [shape.left, shape.right] = [Math.min(shape.left, x), Math.max(shape.right, x)];
      [shape.top, shape.bottom] = [Math.min(shape.top, y), Math.max(shape.bottom, y)];
    }
    shape.path.closePath();
    first += length;
  });
  return Object.freeze(shapes);
}

const areaOf = ({left, top, right, bottom}) => (right - left) * (bottom - top);

module.exports = {
  props: ['layout', 'picture', 'plan', 'codes', 'selected', 'near', 'seat', 'factsOf', 'places'],
  inject: ['app'],
  data() {
    return {districts: this.layout.districts}; // replaced only when they differ, as paths take time
  },
  watch: {
    layout({districts}) {
      if (districts.corners !== this.districts.corners) this.districts = districts;
    },
  },
  computed: {
    shapes() {
      const {corners, lengths, owners} = this.districts,
        whole = text => this.app.unpack(text, Uint32Array);
      return shapesOf(this.app.unpack(corners, Float32Array), whole(lengths), whole(owners));
    },
    // Those in view, the largest first, so that none hides another that lies on top of it.
    visible() {
      const {left, top, across, width, height} = this.places,
        {shapes} = this;
      const isInView = shape =>
        left + across * shape.right > 0 &&
        left + across * shape.left < width &&
        top + across * shape.bottom > 0 &&
        top + across * shape.top < height;
      const agents = [...shapes.keys()].filter(agent => isInView(shapes[agent]));
      return Object.freeze(agents.sort((a, b) => areaOf(shapes[b]) - areaOf(shapes[a])));
    },
    // The size of a pixel, in the units of the paths.
    pixel() {
      return SCALE / this.places.across;
    },
    // All borders, which are drawn again only when the view or the regions change.
    borders() {
      const pen = this.onMap(cleanPen(this.lines, this.places)),
        pathOf = agent => this.shapes[agent].path;
      drawRegionBorders(
        pen,
        this.app.unpack(this.layout.regions, Uint8Array),
        pathOf,
        2.2 * this.pixel,
      );
      const width = Math.min(1, 14 / Math.sqrt(this.visible.length)) * this.pixel;
      Object.assign(pen, {strokeStyle: '#fff', lineWidth: width});
      this.visible.forEach(agent => pen.stroke(pathOf(agent)));
      return this.lines;
    },
    named() {
      const {across} = this.places;
      const hasRoom = agent => {
        const {left, top, right, bottom} = this.shapes[agent];
        const letters = this.layout.names[agent].length + 2;
        return across * (right - left) > LETTER * letters && across * (bottom - top) > 2 * LINE;
      };
      return this.visible.filter(hasRoom).slice(0, MOST_LABELS);
    },
  },
  mounted() {
    this.lines = document.createElement('canvas');
    this.$watch(() => [this.codes, this.places, this.selected, this.seat], this.draw);
  },
  methods: {
    // Has the pen measure as the paths do.
    onMap(pen) {
      pen.translate(this.places.left, this.places.top);
      pen.scale(1 / this.pixel, 1 / this.pixel);
      return pen;
    },
    draw() {
      const {width, height} = this.places;
      if (!width || !height) return;
      const pen = cleanPen(this.$el, this.places);
      this.drawOnMap(pen, this.drawAreas);
      pen.drawImage(this.borders, 0, 0, width, height);
      if (this.selected !== undefined) {
        this.drawOnMap(pen, this.drawSelection);
        drawOwnLinks(pen, this.places, this.selected, this.near);
      }
      this.drawNames(pen);
    },
    drawOnMap(pen, draw) {
      pen.save();
      draw(this.onMap(pen));
      pen.restore();
    },
    drawAreas(pen) {
      const {codes, shapes} = this,
        {legend} = this.picture;
      for (const agent of this.visible) {
        pen.fillStyle = legend[codes[agent]][2];
        pen.fill(shapes[agent].path);
      }
    },
    // With a white edge, so that it shows on any colour.
    drawSelection(pen) {
      const outline = (agent, colour) => {
        Object.assign(pen, {strokeStyle: '#fff', lineWidth: 5 * this.pixel, lineJoin: 'round'});
        pen.stroke(this.shapes[agent].path);
        Object.assign(pen, {strokeStyle: colour, lineWidth: 3 * this.pixel});
        pen.stroke(this.shapes[agent].path);
      };
      outline(this.selected, INK);
      if (this.seat >= 0) outline(this.seat, '#d81b60');
    },
    drawNames(pen) {
      const inks = this.picture.legend.map(([, , colour]) => this.app.inkOn(colour));
      Object.assign(pen, {font: '11px sans-serif', textAlign: 'center', textBaseline: 'middle'});
      pen.lineJoin = 'round';
      for (const agent of this.named) {
        const [x, y] = this.places.at(agent),
          [label, , colour] = this.picture.legend[this.codes[agent]];
        Object.assign(pen, {fillStyle: inks[this.codes[agent]], strokeStyle: colour, lineWidth: 3});
        pen.strokeText(this.layout.names[agent], x, y); // so that it can be read beyond its district
        pen.fillText(this.layout.names[agent], x, y);
        if (label.length <= 4) pen.fillText(label, x, y + LINE);
      }
    },
    // The agent whose district holds a point of the canvas, or null.
    agentUnder([x, y]) {
      const {left, top, across} = this.places,
        [u, v] = [(x - left) / across, (y - top) / across];
      this.probe ||= document.createElement('canvas').getContext('2d');
      const holds = ({path, ...box}) =>
        box.left <= u &&
        u <= box.right &&
        box.top <= v &&
        v <= box.bottom &&
        this.probe.isPointInPath(path, SCALE * u, SCALE * v);
      return this.visible.filter(agent => holds(this.shapes[agent])).pop() ?? null;
    },
  },
};
</script>
