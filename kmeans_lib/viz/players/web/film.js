// The step player. It shows frames that the library computed.

/** A list with changes made to it. They come in pairs: how far to move on, and the new value. */
function patched(values, changes) {
  const result = [...values];
  for (let i = 0, place = 0; i < changes.length; i += 2)
    result[(place += changes[i])] = changes[i + 1];
  return result;
}

/**
 * `trails` draws the path of each center, and `fades` dims the clusters outside a frame's focus.
 * Beside the points stands the `tree`, or else the cost over `stepName`, from 0 unless `zoomed`.
 * `delay` is in ms, and `stops` are the frames that a clicker visits, if not all.
 */
function start(player, { axes, points, frames, p, note, ...options }) {
  const { trails, fades, tree, stepName, zoomed, delay, stops } = options;
  let [labels, sizes] = [points.map(() => -1), points.map(() => 0)];
  for (const frame of frames) {
    frame.labels = labels = patched(labels, frame.labels);
    frame.sizes &&= sizes = patched(sizes, frame.sizes);
    frame.ids ??= frame.centers.map((_, j) => j);
  }
  const plot = new Plot("The points, and their centers as crosses");
  const side = tree ? new Tree(plot, tree) : new Curve(plot, stepName, "cost to beat", zoomed);
  const sentence = new Sentence(longest(frames));

  function show(now) {
    const frame = frames[now];
    const borders = frames[now - frame.borders];
    const ringed = frame.ringed ? changed(frames[now - 1].labels, frame.labels) : [];
    plot.frame(axes);
    const inView = borders.centers.every((at) => String(at) === String(plot.inside(at)));
    plot.drawCells(
      p && frame.borders !== null && inView ? borders.centers : [],
      borders.ids,
      Number(p),
    );
    plot.drawPoints(points, frame.labels, {
      sizes: frame.sizes,
      focus: fades ? frame.focus : [],
      ringed,
    });
    if (trails) plot.drawTrails(frames.slice(0, now + 1).map(({ centers }) => centers));
    plot.drawCenters(frame.centers, frame.ids, frame.focus);
    side.draw(frames, now);
    sentence.say(frame);
  }

  const names = frames.map((_, i) => `${i + 1} of ${frames.length}`);
  const controls = transport({ names, label: "Frame", delay, stops }, show);
  player.append(
    html("div", { class: "stage" }, plot.node, side.node),
    sentence.node,
    controls.node,
  );
  if (note) player.append(html("p", { class: "note" }, note));
  return controls;
}
