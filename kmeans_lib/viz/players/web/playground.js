// The playground: the reader places the start, and the loop runs in the browser.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const INVITATION = {
  title: "Your start.",
  text: "Drag the crosses anywhere, or move them with Tab and the arrow keys. Then press Run. Can you trap the loop?",
};

const NEAR = 0.01; // As in chapter 5, a run within one percent of the best has not failed.

const amount = (value, digits = 4) =>
  value.toLocaleString("en-US", {
    maximumSignificantDigits: Math.max(digits, Math.floor(Math.log10(value)) + 1),
  });

function verdict(cost, best, rounding) {
  const stop = "No label changes, so the loop stops at a cost of";
  const excess = cost / best - 1;
  if (Math.abs(excess) <= rounding) {
    const text = `${stop} ${amount(cost)}. Our search finds nothing lower. Try another start.`;
    return { title: "Best known.", text, tone: "good" };
  }
  let digits = 4;
  while (amount(cost, digits) === amount(best, digits)) digits++;
  const [ours, known] = [amount(cost, digits), `the best known, ${amount(best, digits)}`];
  if (excess < 0) {
    return { title: "A record.", text: `${stop} ${ours}, below ${known}.`, tone: "good" };
  }
  if (excess < NEAR) {
    return { title: "Nearly the best.", text: `${stop} ${ours}, less than 1% above ${known}.` };
  }
  const percent = excess.toLocaleString("en-US", { style: "percent", maximumSignificantDigits: 3 });
  const text = `${stop} ${ours}, which is ${percent} above ${known}. Drag a cross to free it.`;
  return { title: "Trapped.", text, tone: "bad" };
}

function story({ kind, changes, refills, cost, step }) {
  const price = `The cost is ${amount(cost)}.`;
  if (kind === "update")
    return { title: "Update.", text: `Each center moves to the mean of its points. ${price}` };
  const moves = step
    ? `${plural(changes, "point")} switched to a nearer center.`
    : "Each point joins its nearest center.";
  const refill = refills
    ? ` ${plural(refills, "center")} had no points and jumped to the worst-served point.`
    : "";
  return { title: "Assign.", text: `${moves}${refill} ${price}` };
}

function start(player, { sets, rounding }) {
  const plot = new Plot("The points, and their centers as crosses");
  const curve = new Curve(plot, "updates", "best known");
  const sentence = new Sentence(verdict(987654, 123456, rounding));
  const handles = plot.node.appendChild(html("div"));
  let set, frames, now;

  const place = (point) => point.map((value, axis) => (value - set.origin[axis]) / set.unit);
  const unplace = (spot) =>
    plot.inside(spot).map((value, axis) => set.origin[axis] + value * set.unit);

  function show() {
    const [frame, past] = [frames[now], frames.slice(0, now + 1)];
    const [centers, ids] = [frame.centers.map(place), frame.centers.map((_, j) => j)];
    const ringed =
      frame.kind === "assign" && now > 1 ? changed(frames[now - 1].labels, frame.labels) : [];
    plot.frame(set.axes);
    plot.drawCells(frames[frame.kind === "update" ? now - 1 : now].centers.map(place), ids, 2);
    plot.drawPoints(set.X.map(place), frame.labels, { ringed });
    plot.drawTrails(past.map((old) => old.centers.map(place)));
    plot.drawCenters(centers, ids);
    centers.forEach((center, j) => {
      const [x, y] = plot.pixel(center);
      const [across, up] = frame.centers[j].map((value) => value.toFixed(1));
      handles.children[j].style.translate = `${x}px ${y}px`;
      handles.children[j].ariaLabel = `Center ${j + 1}, at ${across}, ${up}. Arrow keys move it.`;
    });
    curve.draw(past, now, 4);
    sentence.say(
      frame.converged ? verdict(frame.cost, set.best, rounding) : now ? story(frame) : INVITATION,
    );
    stepButton.ariaDisabled = Boolean(frame.converged);
  }

  function begin(centers) {
    clock.stop();
    const unlabeled = { centers, labels: set.X.map(() => -1), cost: null };
    const run = [unlabeled, ...halfSteps(set.X, centers)];
    frames = run.map((frame, i) => ({ ...frame, step: Math.max(0, i - 1) / 2, level: set.best }));
    now = 0;
    show();
  }

  function move(way) {
    if (!frames[now + way]) return false;
    now += way;
    player.classList.remove("placing");
    show();
    return true;
  }

  function step(way) {
    clock.stop();
    return move(way);
  }

  function moveCenter(j, spot) {
    player.classList.add("placing");
    const { centers } = frames[now];
    // A center that seems to lie on another does, or a gap too small to see would draw a border.
    const under = (center, other) => other !== j && distance(place(center), spot) * plot.scale < 2;
    begin(centers.with(j, centers.find(under) ?? unplace(spot)));
  }

  function pointed({ clientX, clientY }) {
    const box = plot.svg.getBoundingClientRect();
    const zoom = box.width / plot.width; // A slide is scaled to the screen.
    const [x, y] = [(clientX - box.left) / zoom, (clientY - box.top) / zoom];
    return [(x - plot.left) / plot.scale, (plot.bottom - y) / plot.scale];
  }

  function handle(_, j) {
    const node = html("button", { type: "button", class: "handle" });
    let held, grip;
    node.addEventListener("pointerdown", (event) => {
      const [spot, centers] = [pointed(event), frames[now].centers.map(place)];
      held = nearest(spot, centers); // Handles are as wide as a finger, so they may overlap.
      grip = centers[held].map((value, axis) => value - spot[axis]);
      clock.stop();
      node.setPointerCapture(event.pointerId);
    });
    node.addEventListener("pointermove", (event) => {
      if (!node.hasPointerCapture(event.pointerId)) return;
      moveCenter(
        held,
        pointed(event).map((value, axis) => value + grip[axis]),
      );
    });
    node.addEventListener("keydown", (event) => {
      const way = ARROWS[event.key];
      if (!way) return;
      event.preventDefault();
      const stride = plot.size[0] / (event.shiftKey ? 10 : 50);
      moveCenter(
        j,
        place(frames[now].centers[j]).map((value, axis) => value + stride * way[axis]),
      );
    });
    return node;
  }

  function choose() {
    set = sets[menu.selectedIndex];
    handles.replaceChildren(...set.start.map(handle));
    begin(set.start);
  }

  function randomRows() {
    const rows = [...set.X];
    return set.start.map(() => rows.splice(Math.floor(Math.random() * rows.length), 1)[0]);
  }

  function rewind() {
    if (frames[now].converged) begin(frames[0].centers);
    return false;
  }

  const option = ({ name, start }) => html("option", {}, `${name}, k = ${start.length}`);
  const menu = html("select", {}, ...sets.map(option));
  const clock = new Clock("Run", 600, () => move(1) && !frames[now].converged, rewind);
  const stepButton = button({}, () => step(1), "Step");
  const reset = button({}, () => begin(frames[0].centers), "Reset");
  const random = button({}, () => begin(randomRows()), "Random start");
  menu.addEventListener("change", choose);
  player.append(
    html("label", { class: "menu" }, "Data", menu),
    html("div", { class: "stage" }, plot.node, curve.node),
    sentence.node,
    html("div", { class: "controls" }, clock.node, stepButton, reset, random),
  );
  choose();
  return { redraw: show, step };
}
