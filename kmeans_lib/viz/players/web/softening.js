// The slider for the stiffness: shared points as pies, beside one point's responsibilities.

/** The slices of a pie, clockwise from the top. */
function slices([x, y], r, percents) {
  const total = percents.reduce((sum, percent) => sum + percent);
  const rim = (angle) => [x + r * Math.sin(angle), y - r * Math.cos(angle)];
  let angle = 0;
  return percents.flatMap((percent, id) => {
    const [from, to] = [rim(angle), rim((angle += (2 * Math.PI * percent) / total))];
    const d = `M${x} ${y}L${from}A${r} ${r} 0 ${Number(2 * percent > total)} 1 ${to}z`;
    const style = `${paint(id)};fill-opacity:1;stroke-width:0.2`;
    return percent ? [svg("path", { d, style, class: "slice" })] : [];
  });
}

/** The ringed point's responsibilities against the stiffness, on a scale of logarithms. */
class Split extends Panel {
  constructor(plot) {
    super("The ringed point's responsibilities against the stiffness");
    this.plot = plot;
  }

  draw(frames, now) {
    const [width, height] = [this.width, this.heightBeside(this.plot, 150)];
    const [left, right, top, bottom] = [44, width - 16, 28, height - 38];
    const ends = [frames[0].stiffness, frames.at(-1).stiffness];
    const [low, high] = ends.map(Math.log10);
    const x = (stiffness) => left + ((right - left) * (Math.log10(stiffness) - low)) / (high - low);
    const y = (part) => bottom - (bottom - top) * part;
    const at = (frame, id) => [x(frame.stiffness), y(frame.followed[id])];
    const count = Math.floor(high) - Math.ceil(low) + 1;
    const powers = Array.from({ length: count }, (_, i) => 10 ** (Math.ceil(low) + i));
    const ticks = count >= 2 && count <= 5 ? powers : ends;
    const ids = frames[now].followed.map((_, id) => id);
    const line = (id) => ({
      d: polyline(frames.map((frame) => at(frame, id))),
      style: `${paint(id)};stroke:var(--color);stroke-width:2`,
    });
    const dot = (id) => ({
      d: marker(id, at(frames[now], id), 5),
      style: `${paint(id)};fill:var(--color)`,
      class: "now",
    });
    this.resize(width, height);
    this.svg.replaceChildren(
      caption("the ringed point's responsibilities", 0, 14, "start", { class: "name" }),
      caption("stiffness", (left + right) / 2, bottom + 33, "middle", { class: "name" }),
      ...[0, 0.5, 1].flatMap((part) => [
        svg("path", { d: `M${left} ${y(part)}H${right}`, class: "grid" }),
        caption(`${100 * part}%`, left - 8, y(part) + 4, "end"),
      ]),
      ...ticks.map((tick) => caption(String(Number(tick.toPrecision(3))), x(tick), bottom + 18)),
      svg("path", { d: `M${x(frames[now].stiffness)} ${top}V${bottom}`, class: "future" }),
      ...ids.map((id) => svg("path", line(id))),
      ...ids.map((id) => svg("path", dot(id))),
    );
  }
}

/** A frame's `owners` holds a label for each point or, if it is shared, a list of percentages. */
function start(player, { axes, points, ringed, frames, note }) {
  const plot = new Plot("The points, as pies if they are shared, and their centers as crosses");
  const split = new Split(plot);
  const sentence = new Sentence(longest(frames));
  const ids = frames[0].centers.map((_, j) => j);

  function show(now) {
    const { owners, centers } = frames[now];
    plot.frame(axes);
    const r = clamp((0.2 * plot.width) / Math.sqrt(points.length), 3.6, 9);
    const shapes = owners.map((owner, i) => {
      const place = plot.pixel(points[i]);
      if (Array.isArray(owner)) return slices(place, r, owner);
      return svg("path", { d: marker(owner, place, 0.55 * r), style: paint(owner), class: "whole" });
    });
    plot.points.replaceChildren(
      ...shapes.filter((shape) => !Array.isArray(shape)),
      ...shapes.filter(Array.isArray).flat(),
    );
    plot.drawCenters(centers, ids);
    plot.focus.replaceChildren(svg("path", { d: marker(-1, plot.pixel(ringed), r + 4) }));
    split.draw(frames, now);
    sentence.say(frames[now]);
  }

  const names = frames.map(({ name }) => name);
  const first = Math.floor((frames.length - 1) / 2);
  const controls = transport({ names, label: "The stiffness", first, delay: 900 }, show);
  player.append(
    html("div", { class: "stage" }, plot.node, split.node),
    sentence.node,
    controls.node,
    html("p", { class: "note" }, note),
  );
  return controls;
}
