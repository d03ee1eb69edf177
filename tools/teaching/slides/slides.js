// Starts reveal.js, and lets a clicker step a slide's player before it turns the slide.

// MathJax's menu would fetch from another site.
window.MathJax = { options: { enableMenu: false } };

const WAYS = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };
const TURNS = { ArrowDown: 1, ArrowUp: -1 };

// A control that was reached with Tab keeps its own keys. One that was only clicked does not.
let tabbed = false;
const inControl = () => tabbed && document.activeElement.matches(".kmeans-player");
addEventListener("pointerdown", () => (tabbed = false), true);

function press(event) {
  const { key } = event;
  tabbed ||= key === "Tab";
  const way = key === " " && event.shiftKey ? -1 : (WAYS[key] ?? TURNS[key]);
  if (!way || event.altKey || event.ctrlKey || event.metaKey) return;
  if (inControl() && !key.startsWith("Page")) return;
  document.activeElement.blur();
  if (Reveal.isOverview() || Reveal.isPaused()) return;
  event.preventDefault();
  event.stopPropagation();
  const player = Reveal.getCurrentSlide().querySelector(".kmeans-player");
  if (key in TURNS || !player?.step(way)) way > 0 ? Reveal.next() : Reveal.prev();
}

for (const player of document.querySelectorAll(".kmeans-player")) {
  player.dataset.preventSwipe = "";
  player.fit();
}

Reveal.initialize({
  width: 960,
  height: 540,
  margin: 0,
  minScale: 0.1,
  maxScale: 10,
  center: false,
  display: "flex",
  controls: false,
  hash: true,
  hashOneBasedIndex: true,
  transition: "none",
  scrollActivationWidth: null,
  keyboardCondition: () => !inControl(),
}).then(() => addEventListener("keydown", press, true));
