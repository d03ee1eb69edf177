// The slider for p: the unit ball beside the cells.

function start(player, { ballAxes, origin, radius, axes, centers, frames, first, stops }) {
  const ball = new Plot("The unit ball: all points within distance 1 of the origin");
  const map = new Plot("The cells: the places nearest to each center");
  const sentence = new Sentence(longest(frames));
  const ids = centers.map((_, j) => j);

  const rim = (p) =>
    Array.from({ length: 361 }, (_, degrees) => {
      const way = [Math.cos, Math.sin].map((wave) => wave((degrees * Math.PI) / 180));
      return way.map((part, axis) => origin[axis] + (radius * part) / norm(...way, p));
    });

  function show(now) {
    const p = Number(frames[now].p);
    ball.frame(ballAxes);
    ball.cells.replaceChildren(svg("path", { d: ball.path(rim(p)), class: "ball" }));
    ball.lines.replaceChildren(svg("path", { d: ball.path(rim(2)), class: "ghost" }));
    ball.drawCenters([origin], [0]);
    map.frame(axes);
    map.drawCells(centers, ids, p);
    map.lines.replaceChildren(
      svg("path", { d: map.outlines(centers, 2).join(""), class: "ghost" }),
    );
    map.drawCenters(centers, ids);
    sentence.say(frames[now]);
  }

  const names = frames.map(({ name }) => name);
  const controls = transport({ names, label: "The exponent p", first, delay: 450, stops }, show);
  const note = html("p", { class: "note" }, "The faint lines are those of p = 2.");
  player.append(
    html("div", { class: "stage pair" }, ball.node, map.node),
    sentence.node,
    controls.node,
    note,
  );
  return controls;
}
