// Turns through a deck, and returns what the back row could not see or read. Any browser runs it.
async () => {
  const SMALLEST = { any: 24, words: 32, formula: 32 }; // pixels, on a screen 1920 wide
  const LEAST_SHARE = { plot: 0.22, picture: 0.45 }; // of the slide's area
  const faults = [];
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const box = (node) => node.getBoundingClientRect();
  const area = (node) => box(node).width * box(node).height;
  const inside = (a, b) =>
    a.left > b.left - 2 && a.top > b.top - 2 && a.right < b.right + 2 && a.bottom < b.bottom + 2;

  function inspect(slide, number) {
    const fault = (what, node) => faults.push(`${number}: ${what}: ${node.textContent.slice(0, 40)}`);
    const zoom = 1920 / slide.offsetWidth;
    const player = slide.querySelector(".kmeans-player")?.shadowRoot;
    const all = (selector) =>
      [slide, player].flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])]);
    const shown = (selector) => all(selector).filter((node) => box(node).width > 1);
    if (!inside(box(slide), new DOMRect(0, 0, innerWidth, innerHeight))) fault("off screen", slide);

    for (const node of shown(":not(mjx-container *, .handle, path, g), mjx-container > svg")) {
      const frame = node.closest(".player, .body") ?? slide;
      const holder = node.closest(".panel > svg") ?? frame;
      const spills = node.matches("pre") && node.scrollWidth > node.clientWidth;
      if (spills || !inside(box(node), box(frame))) fault("overflows", node);
      else if (node.matches("text") && !inside(box(node), box(holder))) fault("is cut", node);
      if (![...node.childNodes].some((child) => child.data?.trim())) continue;
      const least = node.closest(".body :is(li, td, p)") ? SMALLEST.words : SMALLEST.any;
      if (zoom * parseFloat(getComputedStyle(node).fontSize) < least) fault("small text", node);
    }
    // MathJax draws 1000 units to the em.
    for (const formula of all(".math.block svg[role=img]")) {
      const em = (1000 * formula.clientWidth) / formula.viewBox.baseVal.width;
      if (zoom * em < SMALLEST.formula) fault("small formula", formula);
    }
    for (const node of all(".math:not(:has(svg)), [data-mjx-error], .math [fill=red]")) {
      fault("not typeset", node);
    }
    for (const image of shown("img")) {
      const small = area(image) < LEAST_SHARE.picture * area(slide);
      if (small || !image.naturalWidth) fault("small or missing picture", slide);
    }
    if (player && Math.max(...all(".box").map(area)) < LEAST_SHARE.plot * area(slide)) {
      fault("small plot", slide);
    }
  }

  await MathJax.startup.promise;
  await new Promise((ready) => (Reveal.isReady() ? ready() : Reveal.on("ready", ready)));
  for (const [index, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(index);
    const host = slide.querySelector(".kmeans-player");
    const menu = host?.shadowRoot.querySelector("select");
    if (!host) inspect(slide, index + 1);
    for (let choice = 0; host && choice < (menu?.length ?? 1); choice++) {
      if (menu) menu.selectedIndex = choice;
      menu?.dispatchEvent(new Event("change"));
      await painted().then(painted);
      inspect(slide, index + 1);
      while (host.step(1));
      inspect(slide, index + 1);
    }
  }
  return [...new Set(faults)];
}
