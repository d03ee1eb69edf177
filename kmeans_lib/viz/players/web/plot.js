// Points, cells and centers on equal axes. LOOK holds the colors and shapes of the still figures.

const paint = (id) => (id < 0 ? "" : `--hue:${LOOK.colors[id % LOOK.colors.length]}`);

/** Corners, turn in degrees, and the radius that gives about the area of a circle. */
const POLYGONS = {
  s: [4, 45, 1.25],
  D: [4, 0, 1.25],
  p: [5, -90, 1.15],
  "^": [3, -90, 1.45],
  v: [3, 90, 1.45],
  "<": [3, 180, 1.45],
};
const CROSS = "M-5-10 0-5 5-10 10-5 5 0 10 5 5 10 0 5-5 10-10 5-5 0-10-5z";

function marker(id, [x, y], r) {
  const polygon = POLYGONS[LOOK.markers[id % LOOK.markers.length]];
  if (!polygon) return `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  const [count, turn, scale] = polygon;
  const corner = (_, i) => {
    const angle = (turn / 180 + (2 * i) / count) * Math.PI;
    return [x + scale * r * Math.cos(angle), y + scale * r * Math.sin(angle)];
  };
  return `${polyline(Array.from({ length: count }, corner))}z`;
}

const caption = (text, x, y, anchor = "middle", attributes = {}) =>
  svg("text", { x, y, "text-anchor": anchor, ...attributes }, text);

class Plot extends Panel {
  constructor(description) {
    super(description);
    for (const layer of ["axes", "cells", "points", "lines", "focus", "centers"]) {
      this[layer] = this.svg.appendChild(svg("g", { class: layer }));
    }
    this.marks = new Map();
  }

  /** Fit the axes to the panel. Call this before anything else is drawn. */
  frame(axes) {
    const { size, ticks, names } = axes;
    this.node.style.setProperty("--shape", size[0] / size[1]);
    const space = String([this.width, this.room]);
    if (axes === this.drawn?.axes && space === this.drawn.space) return;
    this.drawn = { axes, space };
    this.size = size;
    this.left = 28 + 7 * Math.max(-2, ...ticks[1].map(([, text]) => text.length));
    const tallest = this.room ? this.room - 46 : Infinity;
    this.scale = Math.min((this.width - this.left - 10) / size[0], tallest / size[1]);
    this.bottom = 8 + size[1] * this.scale;
    this.height = this.bottom + 38;
    this.resize(this.width, this.height);
    const [right, top] = this.pixel(size);
    const box = { x: this.left, y: top, width: right - this.left, height: this.bottom - top };
    const turned = { class: "name", transform: "rotate(-90)" };
    this.axes.replaceChildren(
      svg("rect", { ...box, class: "box" }),
      ...ticks[0].map(([x, text]) => caption(text, this.pixel([x, 0])[0], this.bottom + 16)),
      ...ticks[1].map(([y, text]) =>
        caption(text, this.left - 6, this.pixel([0, y])[1] + 4, "end"),
      ),
      caption(names[0], (this.left + right) / 2, this.bottom + 33, "middle", { class: "name" }),
      caption(names[1], -(top + this.bottom) / 2, 13, "middle", turned),
    );
    this.centers.replaceChildren(); // Or they would glide to their new pixels.
    this.marks.clear();
  }

  inside(point) {
    return point.map((value, axis) => clamp(value, 0, this.size[axis]));
  }

  pixel(point) {
    const [x, y] = this.inside(point);
    return [this.left + x * this.scale, this.bottom - y * this.scale];
  }

  path(points) {
    return polyline(points.map((point) => this.pixel(point)));
  }

  outlines(centers, p) {
    return centers.map((_, j) => `${this.path(cellOutline(centers, j, p, this.size))}z`);
  }

  drawCells(centers, ids, p) {
    const cell = (d, j) => svg("path", { d, style: paint(ids[j]) });
    this.cells.replaceChildren(...this.outlines(centers, p).map(cell));
  }

  /** A label of -1 is none. `sizes` are radii in any unit. Clusters outside `focus` fade. */
  drawPoints(points, labels, { sizes, focus = [], ringed = [] }) {
    const plain = clamp((0.12 * this.width) / Math.sqrt(points.length), 2.1, 5.5);
    const largest = sizes && (Math.max(...sizes) || 1);
    const radius = (i) => (sizes ? Math.max(0.9, (2.1 * plain * sizes[i]) / largest) : plain);
    const paths = new Map();
    points.forEach((point, i) => {
      const shape = marker(labels[i], this.pixel(point), radius(i));
      paths.set(labels[i], (paths.get(labels[i]) ?? "") + shape);
    });
    const faded = (id) => (focus.length && !focus.includes(id) ? "faded" : "");
    const rings = ringed.map((i) => marker(-1, this.pixel(points[i]), 1.3 * radius(i) + 1.5));
    this.points.replaceChildren(
      ...[...paths].map(([id, d]) => svg("path", { d, style: paint(id), class: faded(id) })),
      svg("path", { d: rings.join(""), class: "rings" }),
    );
  }

  /** The way that each center has come, given the centers of every frame so far. */
  drawTrails(history) {
    const trail = (_, j) => this.path(history.map((centers) => centers[j]));
    this.lines.replaceChildren(svg("path", { d: history[0].map(trail).join("") }));
  }

  /** Each center keeps its element from frame to frame, so that it can glide. */
  drawCenters(centers, ids, focus = []) {
    for (const [id, mark] of this.marks) {
      if (!ids.includes(id) && this.marks.delete(id)) mark.remove();
    }
    const scale = clamp(this.width / 110 / Math.sqrt(centers.length), 0.6, 0.95);
    const ring = (id) => marker(-1, this.pixel(centers[ids.indexOf(id)]), 18 * scale);
    this.focus.replaceChildren(svg("path", { d: focus.map(ring).join("") }));
    ids.forEach((id, j) => {
      if (!this.marks.has(id)) {
        this.marks.set(id, this.centers.appendChild(svg("path", { d: CROSS, style: paint(id) })));
      }
      const [x, y] = this.pixel(centers[j]);
      this.marks.get(id).style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    });
  }
}

/** The numbers of the points whose label has changed. */
const changed = (before, after) => after.flatMap((label, i) => (label === before[i] ? [] : [i]));
