// The scales, ticks and lines of charts, for the app and for the projector.

// Returns the function that maps values between `from` and `to` to places from `start` to `end`.
export function linearScale([from, to], [start, end]) {
  return value => start + ((end - start) * (value - from)) / (to - from);
}

// Returns the least of 1, 2, 5, 10, 20, ... (or 0.5, 0.2, ...) that is no less than `rough`.
export function roundStep(rough) {
  const unit = 10 ** Math.floor(Math.log10(rough));
  return unit * [1, 2, 5, 10].find(digit => digit * unit >= 0.999 * rough);
}

// Returns the multiples of `step` that lie between `low` and `high`.
export function ticksWithin([low, high], step) {
  return multiples(step, Math.ceil(low / step), Math.floor(high / step + 1e-9));
}

// Returns the fewest multiples of `step` that reach from `low` or below to `high` or above.
export function ticksAround([low, high], step) {
  return multiples(step, Math.floor(low / step), Math.ceil(high / step));
}

function multiples(step, first, last) {
  return Array.from({length: last - first + 1}, (_, i) => (first + i) * step);
}

// Returns an SVG path through the points. It breaks where a y is missing, and a lone point is a
// dot if the line's caps are round. With 'L' as `start`, it carries on from another path unbroken.
export function pathThrough(xs, ys, toX, toY, start = 'M') {
  let path = '',
    move = start;
  xs.forEach((x, i) => {
    const isKnown = Number.isFinite(ys[i]);
    if (isKnown) path += `${move}${toX(x)} ${toY(ys[i])}${move === 'M' ? 'h0' : ''}`;
    move = isKnown ? 'L' : start;
  });
  return path;
}
