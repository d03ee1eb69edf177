// On a phone, the list of sections would stay open over the section that the reader chose.
addEventListener("click", ({ target }) => target.closest("nav a")?.closest("dialog")?.close());

let readerHasMoved = false;
for (const move of ["wheel", "keydown", "pointerdown"]) {
  addEventListener(move, () => (readerHasMoved = true), { once: true, passive: true });
}

// Formulas and pictures take their room after the browser has set out for a link's target.
addEventListener("load", async () => {
  await MathJax.startup.promise;
  const [arrival] = performance.getEntriesByType("navigation");
  const target = document.querySelector(":target");
  if (!target || arrival.type !== "navigate" || readerHasMoved) return;
  target.closest("details")?.setAttribute("open", "");
  target.scrollIntoView();
});
