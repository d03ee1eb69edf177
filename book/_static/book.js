// On a phone, the list of sections would stay open over the section that the reader chose.
addEventListener("click", ({ target }) => target.closest("nav a")?.closest("dialog")?.close());

// Formulas and pictures take their room after the browser has set out for a link's target.
addEventListener("load", async () => {
  await MathJax.startup.promise;
  const [arrival] = performance.getEntriesByType("navigation");
  if (arrival.type !== "navigate" || readerHasMoved) return;
  document.querySelector(":target")?.scrollIntoView({ behavior: "instant" });
});

let readerHasMoved = false;
for (const move of ["wheel", "touchmove", "keydown", "pointerdown"]) {
  addEventListener(move, () => (readerHasMoved = true), { once: true, passive: true });
}
