// What every player is made of: elements, a sentence, buttons and a clock.

/** A new element. Strings among its children become text, never markup. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const polyline = (points) => points.map((at, i) => (i ? "L" : "M") + at.join(" ")).join("");

/**
 * Give a player a tree of its own, out of reach of the page's styles and of its math renderer.
 * For slides, the host gains `fit()`, which fills its parent and goes to the first frame, and
 * `step(way)`, which goes on (1) or back (-1) and tells whether it could.
 */
function mount(host, css, start, data) {
  const player = html("div", { class: "player" });
  host.attachShadow({ mode: "open" }).append(html("style", {}, css), player);
  // The site would turn the page on an arrow key.
  player.addEventListener(
    "keydown",
    (event) => event.key.startsWith("Arrow") && event.stopPropagation(),
  );
  const { redraw, step } = start(player, data);
  host.step = step;
  host.fit = () => {
    host.classList.add("fitted");
    while (step(-1));
  };
  redraw();
  const watcher = new ResizeObserver(() => requestAnimationFrame(redraw));
  for (const panel of player.querySelectorAll(".panel")) watcher.observe(panel);
}

/** A picture that is drawn in pixels, so that its text keeps one size on every screen. */
class Panel {
  constructor(description) {
    this.svg = svg("svg", { role: "img", "aria-label": description });
    this.node = html("div", { class: "panel" }, this.svg);
  }

  get width() {
    return this.node.clientWidth || 320; // A notebook may draw a cell before showing it.
  }

  /** The height that it is given on a slide. Elsewhere it takes what it needs. */
  get room() {
    const fitted = this.node.getRootNode().host.classList.contains("fitted");
    return fitted ? this.node.clientHeight : 0;
  }

  resize(width, height) {
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  }

  /** As tall as the plot if this panel stands beside it, and short if below. */
  heightBeside(plot, short) {
    return this.room || (this.node.offsetTop === plot.node.offsetTop ? plot.height : short);
  }
}

/** What just happened. It keeps room for its longest text, so that the buttons stay put. */
class Sentence {
  constructor(longest) {
    this.live = html("p", { role: "status" });
    const room = html("p", { class: "room" }, html("b", {}, longest.title), " ", longest.text);
    this.node = html("div", { class: "sentence" }, this.live, room);
  }

  say({ title, text, tone = "" }) {
    if (this.live.textContent === `${title} ${text}`) return;
    this.live.className = tone;
    this.live.replaceChildren(html("b", {}, title), " ", text);
  }
}

const ICONS = {
  back: "M3 3h2v10H3zM13 3v10L6 8z",
  forward: "M11 3h2v10h-2zM3 3v10l7-5z",
  play: "M4 2v12l10-6z",
  pause: "M3.5 3h3v10h-3zM9.5 3h3v10h-3z",
};
const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

function button(attributes, action, ...children) {
  const node = html("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", action);
  return node;
}

/** A button that calls `advance` again and again, until that returns false or it is paused. */
class Clock {
  constructor(word, delay, advance, rewind) {
    Object.assign(this, { word, delay, advance });
    const toggle = () => (this.timer ? this.stop() : this.start(rewind()));
    this.node = button({ class: "main" }, toggle);
    this.stop();
  }

  start(rewound) {
    this.node.replaceChildren(icon("pause"), "Pause");
    const tick = () => (this.node.isConnected && this.advance()) || this.stop();
    this.timer = setInterval(tick, this.delay);
    if (!rewound) tick();
  }

  stop() {
    this.timer = clearInterval(this.timer);
    this.node.replaceChildren(icon("play"), this.word);
  }
}

/** Back, play, forward and a slider, over `names.length` frames. A clicker visits the `stops`. */
function transport({ names, label, first = 0, delay, stops = [...names.keys()] }, show) {
  const last = names.length - 1;
  const slider = html("input", { type: "range", max: last, value: first, "aria-label": label });
  const at = () => slider.valueAsNumber;
  const move = (frame) => {
    slider.value = frame;
    slider.setAttribute("aria-valuetext", names[at()]);
    readout.textContent = names[at()];
    // Not `disabled`, which would take the keyboard's focus away.
    back.setAttribute("aria-disabled", at() === 0);
    forward.setAttribute("aria-disabled", at() === last);
    show(at());
    return at() < last;
  };
  const pick = (frame) => {
    clock.stop();
    move(frame);
  };
  const clock = new Clock(
    "Play",
    delay,
    () => move(at() + 1),
    () => at() === last && move(0),
  );
  const back = button({ "aria-label": "Back" }, () => pick(at() - 1), icon("back"));
  const forward = button({ "aria-label": "Forward" }, () => pick(at() + 1), icon("forward"));
  const readout = html("span", { class: "readout", "aria-hidden": true });
  slider.addEventListener("input", () => pick(at()));
  const track = html("div", { class: "track" }, slider, readout);
  const node = html("div", { class: "controls" }, back, clock.node, forward, track);
  const step = (way) => {
    const stop = way > 0 ? stops.find((s) => s > at()) : stops.findLast((s) => s < at());
    if (stop !== undefined) pick(stop);
    return stop !== undefined;
  };
  return { node, step, redraw: () => move(at()) };
}

const longest = (frames) =>
  frames.reduce((a, b) => ((a.title + a.text).length < (b.title + b.text).length ? b : a));
