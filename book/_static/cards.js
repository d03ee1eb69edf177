// A link to a claim shows the claim's card on hover, on focus, or on a first tap.
addEventListener("DOMContentLoaded", () => {
  const GAP = 6; // pixels between a card and its link, or the window's edge
  const LINGER = 250; // milliseconds, in which the pointer can cross to the card
  let owner, leaving;
  if (!HTMLElement.prototype.togglePopover) return; // An old browser has the links alone.

  function show(card, link) {
    clearTimeout(leaving);
    owner = link;
    card.togglePopover(true);
    const { left, top, bottom } = link.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const above = top - GAP - card.offsetHeight;
    const fitsBelow = bottom + GAP + card.offsetHeight <= clientHeight;
    card.style.left = `${scrollX + Math.min(left, clientWidth - card.offsetWidth - GAP)}px`;
    card.style.top = `${scrollY + (fitsBelow || above < 0 ? bottom + GAP : above)}px`;
  }

  function hideSoon(card) {
    clearTimeout(leaving);
    leaving = setTimeout(() => card.togglePopover(false), LINGER);
  }

  const unlessTouch = (action) => (event) => event.pointerType !== "touch" && action();

  for (const card of document.querySelectorAll(".claim-card")) {
    const links = document.querySelectorAll(`article a[href$="#${card.dataset.claim}"]`);
    // Sphinx takes this key before the browser can close the card.
    addEventListener("keydown", ({ key }) => key === "Escape" && card.togglePopover(false));
    card.addEventListener("pointerenter", () => clearTimeout(leaving));
    card.addEventListener("pointerleave", unlessTouch(() => hideSoon(card)));
    card.addEventListener("click", ({ target }) => target.closest("a") && card.hidePopover());

    for (const link of links) {
      let firstTap = false;
      link.setAttribute("aria-describedby", card.id);
      link.addEventListener("pointerenter", unlessTouch(() => show(card, link)));
      link.addEventListener("pointerleave", unlessTouch(() => hideSoon(card)));
      link.addEventListener("focus", () => link.matches(":focus-visible") && show(card, link));
      link.addEventListener("blur", () => {
        if (owner === link && !card.matches(":hover")) hideSoon(card);
      });
      link.addEventListener("pointerdown", ({ pointerType }) => {
        firstTap = pointerType === "touch" && !(owner === link && card.matches(":popover-open"));
      });
      link.addEventListener("click", (event) => {
        if (firstTap) {
          event.preventDefault();
          show(card, link);
        } else {
          card.togglePopover(false);
        }
        firstTap = false;
      });
    }
  }
});
