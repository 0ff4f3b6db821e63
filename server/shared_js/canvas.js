// Drawing that the pictures of a crowd and of a map share.
export const INK = '#16202c';
const MOST_LINES = 500;
const WIDEST_LINE = 5; // times the usual

// A pen that measures in the page's pixels, however fine the screen's are.
export function cleanPen(canvas, places) {
  const ratio = window.devicePixelRatio || 1;
  const [width, height] = [places.width, places.height].map(side => Math.round(side * ratio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  const pen = canvas.getContext('2d');
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, places.width + 1, places.height + 1);
  return pen;
}

export function drawLine(pen, from, to, width = 1) {
  pen.lineWidth = Math.min(width, WIDEST_LINE);
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  pen.stroke();
}

// From the selected agent to each of its neighbours, as wide as that one counts.
export function drawOwnLinks(pen, {at}, selected, near) {
  pen.strokeStyle = INK;
  if (near.size < MOST_LINES)
    near.forEach((weight, other) => drawLine(pen, at(selected), at(other), weight));
}

// A line just outside each region but the first. What lies within the region is rubbed out again.
export function drawRegionBorders(pen, regions, pathOf, width) {
  const paths = new Map();
  regions.forEach((region, agent) => {
    if (region && !paths.has(region)) paths.set(region, new Path2D());
    if (region) paths.get(region).addPath(pathOf(agent));
  });
  Object.assign(pen, {strokeStyle: INK, lineJoin: 'round'});
  for (const path of paths.values()) {
    Object.assign(pen, {globalCompositeOperation: 'source-over', lineWidth: 3 * width}).stroke(
      path,
    );
    Object.assign(pen, {globalCompositeOperation: 'destination-out', lineWidth: width}).stroke(
      path,
    );
    pen.fill(path);
  }
  pen.globalCompositeOperation = 'source-over';
}
