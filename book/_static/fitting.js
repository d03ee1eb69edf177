// What is too wide for the page wraps if it can, then shrinks while it stays legible, and
// otherwise scrolls under a sign. A picture that has had to shrink can be enlarged.
addEventListener("DOMContentLoaded", async () => {
  const SCALES = [0.95, 0.9, 0.85, 0.81]; // The last leaves printed output at 10 pixels.
  const FORMULAS = "div.math, .math.long";
  const PRINTED = ".output:is(.stream, .text_plain)";
  const SHRINKING = `${FORMULAS}, ${PRINTED}, .pst-scrollable-table-container`;
  const SCROLLING = `${SHRINKING}, .text_html, .picture, .highlight pre:not(.output *)`;
  const LONG_FORMULA = 200; // pixels, from which one within a sentence may outgrow its line
  const LONG_ROW = 45; // characters

  const all = (selector) => [...document.querySelectorAll(selector)];
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function overflows(box) {
    // A formula goes by its parts, since its letters may stick out until their font has loaded.
    const parts = [...box.querySelectorAll("formula-side")].map((side) => side.offsetWidth);
    return (box.matches(FORMULAS) ? Math.max(...parts) : box.scrollWidth) > box.clientWidth + 1;
  }

  /** Gather an element's children into new ones. Each child that passes a test starts the next. */
  function gather(parent, tag, startsNext) {
    const groups = [];
    for (const child of [...parent.children]) {
      if (!groups.length || startsNext(child)) groups.push(make(tag));
      groups.at(-1).append(child);
    }
    parent.append(...groups);
    return groups;
  }

  /** MathJax 3 breaks no lines. Allow a break at a wide space, or else before a relation. */
  function letBreak(formula) {
    const isWideSpace = (part) =>
      part.matches("mjx-mstyle") &&
      parseFloat(part.querySelector(":scope > mjx-mspace:only-child")?.style.width) >= 1;
    // A relation has a thick space before it, and so has whatever comes next.
    const relations = new Set();
    for (const part of formula.querySelectorAll(':scope > mjx-mo[space="4"]')) {
      if (!relations.has(part.previousSibling)) relations.add(part);
    }
    for (const clause of gather(formula, "formula-clause", isWideSpace)) {
      if (isWideSpace(clause.firstChild)) clause.firstChild.remove();
      gather(clause, "formula-side", (part) => relations.has(part));
    }
  }

  /** Printed sentences may wrap, but not the lines that spaces hold in columns. */
  function keepColumns(output) {
    const aligned = output.textContent.split("\n").filter((line) => line.includes("  "));
    const width = Math.max(0, ...aligned.map((line) => line.trimEnd().length));
    output.style.minWidth = `${width + 0.2}ch`;
  }

  /** On a phone, a wide table of words lists each row's cells under the names of their columns. */
  function letStack(table) {
    const names = [...table.querySelectorAll("th")].map((name) => name.textContent.trim());
    const cells = [...table.querySelectorAll("td")];
    const wordy = cells.filter((cell) => /\p{Letter}{4}/u.test(cell.textContent));
    const isWide = [...table.rows].some((row) => row.textContent.length > LONG_ROW);
    if (names.length < 3 || !isWide || wordy.length < cells.length / 2) return;
    table.classList.add("stacks");
    for (const cell of cells) cell.dataset.column = names[cell.cellIndex];
  }

  function letEnlarge(image) {
    const box = make("div", { className: "picture" });
    const button = make("button", { className: "enlarge", textContent: "Enlarge" });
    image.replaceWith(box);
    box.append(image);
    box.after(button);

    function toggle(across) {
      button.textContent = box.classList.toggle("enlarged") ? "Shrink" : "Enlarge";
      fit([box]);
      box.scrollLeft = across * box.scrollWidth - box.clientWidth / 2;
    }
    button.addEventListener("click", ({ detail: clicks }) => {
      toggle(0);
      if (!clicks) box.focus(); // The keyboard pressed it, and its arrows should now scroll.
    });
    image.addEventListener("click", ({ clientX }) => {
      const { left, width } = box.getBoundingClientRect();
      if (button.offsetParent) toggle((clientX - left) / width);
    });
  }

  function fit(boxes) {
    for (const box of boxes) box.style.removeProperty("--scale");
    let wide = boxes.filter((box) => box.matches(SHRINKING));
    for (const scale of SCALES) {
      wide = wide.filter(overflows);
      for (const box of wide) box.style.setProperty("--scale", scale);
    }
    const scrolling = new Set(boxes.filter(overflows));
    for (const box of boxes) {
      box.classList.toggle("scrolls", scrolling.has(box));
      if (scrolling.has(box)) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  }

  all("article figure > img").forEach(letEnlarge);
  all(`${PRINTED} pre`).forEach(keepColumns);
  await MathJax.startup.promise;
  for (const formula of all("span.math").filter((span) => span.scrollWidth > LONG_FORMULA)) {
    formula.classList.add("long");
  }
  all(`:is(${FORMULAS}) mjx-math`).forEach(letBreak);
  all("article table.table").forEach(letStack);
  fit(all(SCROLLING));

  // A box gets a new width when the window turns, or a fold or a card opens.
  const widths = new Map(all(SCROLLING).map((box) => [box, box.offsetWidth]));
  const watcher = new ResizeObserver(() =>
    requestAnimationFrame(() => {
      const changed = [...widths.keys()].filter((box) => box.offsetWidth !== widths.get(box));
      for (const box of changed) widths.set(box, box.offsetWidth);
      fit(changed);
    }),
  );
  for (const box of widths.keys()) watcher.observe(box);
});
