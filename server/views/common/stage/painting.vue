<!-- Paints many agents on a canvas, at the places that it is given. -->
<template><canvas></canvas></template>
<script>
import {cleanPen, drawLine, drawOwnLinks, drawRegionBorders} from '../../../shared_js/canvas.js';

const EMPTY = '#f7f8fa'; // a cell with nobody in it
const LETTERED = 8; // the radius, in pixels, from which an agent has room for a label
const MOST_LABELS = 1000; // more are slow to draw, and hide the pattern
const MOST_RINGS = 500;

// '#rrggbb' as one number of an ImageData.
const pixelOf = c => parseInt(`ff${c.slice(5, 7)}${c.slice(3, 5)}${c.slice(1, 3)}`, 16);

module.exports = {
  props: ['layout', 'picture', 'plan', 'codes', 'selected', 'near', 'seat', 'factsOf', 'places'],
  inject: ['app'],
  computed: {
    lattice() {
      return this.layout.kind === 'lattice';
    },
    visible() {
      const {at, radius, width, height} = this.places;
      const inside = ([x, y]) =>
        x > -radius && y > -radius && x < width + radius && y < height + radius;
      return [...Array(this.layout.size).keys()].filter(i => inside(at(i)));
    },
    // The links, which are drawn again only when they or their ends move.
    backdrop() {
      const pen = cleanPen(this.wires, this.places),
        {links, glide} = this.plan;
      const layers = glide
        ? [
            [glide.staying, 1],
            [glide.coming, glide.done],
            [glide.going, 1 - glide.done],
          ]
        : [[links, 1]];
      pen.strokeStyle = `rgba(90, 102, 120, ${Math.min(0.5, 4 / Math.sqrt(links.length + 1))})`;
      for (const [some, opacity] of layers) {
        pen.globalAlpha = opacity;
        some.forEach(([a, b, width]) => drawLine(pen, this.places.at(a), this.places.at(b), width));
      }
      return this.wires;
    },
    // The regions' borders, likewise.
    frontiers() {
      const {at, radius} = this.places;
      const pathOf = agent => {
        const [path, [x, y]] = [new Path2D(), at(agent)];
        if (this.lattice) path.rect(x - radius, y - radius, 2 * radius, 2 * radius);
        else path.arc(x, y, radius, 0, 2 * Math.PI);
        return path;
      };
      drawRegionBorders(cleanPen(this.edging, this.places), this.regions, pathOf, 1.5);
      return this.edging;
    },
    regions() {
      return this.app.unpack(this.layout.regions, Uint8Array);
    },
  },
  mounted() {
    this.tile = document.createElement('canvas');
    this.wires = document.createElement('canvas');
    this.edging = document.createElement('canvas');
    this.$watch(() => [this.codes, this.places, this.selected, this.seat], this.draw);
  },
  methods: {
    draw() {
      const {width, height, radius} = this.places;
      if (!width || !height) return;
      const pen = cleanPen(this.$el, this.places);
      if (!this.lattice) this.drawLinks(pen);
      if (this.layout.cells) this.drawGround(pen);
      if (this.lattice && !this.plan.glide && (!this.layout.hex || radius < 3))
        this.drawSquares(pen);
      else this.drawDots(pen);
      if (this.layout.wired) drawOwnLinks(pen, this.places, this.selected, this.near);
      if (this.lattice && !this.layout.hex && radius >= 4) this.drawGrid(pen);
      if (this.regions.length) pen.drawImage(this.frontiers, 0, 0, width, height);
      if (radius >= LETTERED && this.visible.length <= MOST_LABELS) this.drawLabels(pen);
      if (this.selected !== undefined) this.drawSelection(pen);
      if (this.seat >= 0) this.drawRing(pen, this.seat, Math.max(6, radius + 1), 4, '#d81b60');
    },
    drawGround(pen) {
      const {left, top, across, down} = this.places;
      pen.fillStyle = EMPTY;
      pen.fillRect(left, top, across * this.plan.width, down * this.plan.height);
    },
    drawSquares(pen) {
      const {width, height, size} = this.layout,
        {left, top, across, down} = this.places,
        {cells} = this.plan,
        codes = this.codes;
      const image = new ImageData(width, height),
        pixels = new Uint32Array(image.data.buffer),
        colours = this.picture.legend.map(([, , colour]) => pixelOf(colour));
      for (let i = 0; i < size; i++)
        pixels[(height - 1 - (cells[i] % height)) * width + Math.floor(cells[i] / height)] =
          colours[codes[i]];
      Object.assign(this.tile, {width, height}).getContext('2d').putImageData(image, 0, 0);
      pen.imageSmoothingEnabled = false;
      pen.drawImage(this.tile, left, top, across * this.plan.width, down * this.plan.height);
    },
    drawGrid(pen) {
      const {width, height} = this.layout,
        {left, top, across: cell} = this.places;
      pen.fillStyle = '#ffffff70';
      for (let x = 1; x < width; x++)
        pen.fillRect(Math.round(left + x * cell), top, 1, cell * height);
      for (let y = 1; y < height; y++)
        pen.fillRect(left, Math.round(top + y * cell), cell * width, 1);
    },
    drawLinks(pen) {
      pen.drawImage(this.backdrop, 0, 0, this.places.width, this.places.height);
      drawOwnLinks(pen, this.places, this.selected, this.near);
    },
    drawDots(pen) {
      const {at, radius} = this.places,
        {codes, picture} = this,
        areSquare = radius < 3 || (this.lattice && !this.layout.hex);
      for (const i of this.visible) {
        const [x, y] = at(i);
        pen.fillStyle = picture.legend[codes[i]][2];
        if (areSquare) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        else {
          pen.beginPath();
          pen.arc(x, y, radius, 0, 2 * Math.PI);
          pen.fill();
        }
      }
    },
    labelOf(agent) {
      const {colouring, played, legend} = this.picture;
      if (colouring === 'reward' && this.factsOf(agent).satOut) return 'out';
      if (colouring === 'reward' && played) return this.app.number(this.factsOf(agent).reward);
      if (colouring === 'state')
        return this.app.number(+this.factsOf(agent).level.toFixed(2)).replace(/^0\./, '.');
      const [label] = legend[this.codes[agent]];
      if (colouring === 'action') return /^\D{5}/.test(label) ? label.slice(0, 3) : label;
      return label.length > 4 ? label[0] + label.slice(-1) : label;
    },
    drawLabels(pen) {
      const {at, radius} = this.places,
        inks = this.picture.legend.map(([, , colour]) => this.app.inkOn(colour));
      const font = `600 ${Math.min(0.95 * radius, 8 + 0.4 * radius)}px sans-serif`;
      Object.assign(pen, {font, textAlign: 'center', textBaseline: 'middle'});
      for (const i of this.visible) {
        pen.fillStyle = inks[this.codes[i]];
        pen.fillText(this.labelOf(i), ...at(i), 1.8 * radius);
      }
    },
    drawSelection(pen) {
      const {radius} = this.places;
      for (const i of [...this.near.keys()].slice(0, MOST_RINGS))
        this.drawRing(pen, i, radius + (this.lattice ? 0 : 2), 1);
      this.drawRing(pen, this.selected, radius < 4 ? 9 : radius + 3, 3);
    },
    // With a white edge, so that it shows on any colour.
    drawRing(pen, agent, radius, thickness, colour = '#000') {
      pen.beginPath();
      pen.arc(...this.places.at(agent), radius, 0, 2 * Math.PI);
      Object.assign(pen, {strokeStyle: '#fff', lineWidth: thickness + 2}).stroke();
      Object.assign(pen, {strokeStyle: colour, lineWidth: thickness}).stroke();
    },
  },
};
</script>
