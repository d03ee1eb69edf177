// The search page: results as the reader types, each with an excerpt.
{
  const MOST_RESULTS = 30;
  const BEFORE = 80, LENGTH = 260; // characters of an excerpt: before its first match, and in all
  const input = document.querySelector("article input[name=q]");
  const status = document.getElementById("search-status");
  const list = document.getElementById("search-results");

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  const matchesIn = (text, matches) => terms(text).filter(({ term }) => matches.includes(term));

  function marked(text, matches) {
    let done = 0;
    const parts = matchesIn(text, matches).flatMap(({ start, end }) => {
      const before = text.slice(done, start);
      done = end;
      return [before, element("mark", text.slice(start, end))];
    });
    return [...parts, text.slice(done)];
  }

  /** The stretch of prose with the most matches, cut between words and never within a formula. */
  function stretch(text, matches) {
    const found = matchesIn(text, matches);
    const variety = ({ start }) => {
      const near = found.filter((other) => other.start >= start);
      const shown = near.filter((other) => other.end < start + LENGTH - BEFORE);
      return new Set(shown.map(({ term }) => term)).size;
    };
    const [best] = [...found].sort((a, b) => variety(b) - variety(a));
    const from = Math.min((best?.start ?? 0) - BEFORE, text.length - LENGTH);
    const words = [...text.matchAll(new RegExp(`(?:${FORMULA}|\\S)+`, "g"))];
    const kept = words.filter(({ index }) => index >= from && index < Math.max(from, 0) + LENGTH);
    const dots = (end) => (kept.at(end) === words.at(end) ? "" : "…");
    return `${dots(0)}${kept.join(" ")}${dots(-1)}`;
  }

  function excerpt({ text, code, matches }) {
    if (!code) return element("p", ...marked(stretch(text, matches), matches));
    const lines = text.split("\n");
    const line = lines.find((line) => matchesIn(line, matches).length) ?? lines[0];
    return element("p", element("code", ...marked(line.trim(), matches)));
  }

  function result(hit) {
    const link = element("a", ...marked(hit.heading, hit.matches));
    link.href = hit.address;
    const page = hit.page === hit.heading ? [] : [element("small", hit.page)];
    return element("li", link, ...page, excerpt(hit));
  }

  function summary(count) {
    if (!count) return "Nothing in the book matches. Try another word.";
    if (count > MOST_RESULTS) return `The best ${MOST_RESULTS} of ${count} sections`;
    return count === 1 ? "1 section" : `${count} sections`;
  }

  async function showResults() {
    await MathJax.startup.promise;
    const hits = search(input.value);
    MathJax.typesetClear([list]);
    list.replaceChildren(...hits.slice(0, MOST_RESULTS).map(result));
    MathJax.typeset([list]);
    status.textContent = input.value.trim() && summary(hits.length);
  }

  let typing;
  input.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
      showResults();
    }, 150);
  });
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  if (!input.value) input.focus();
  addEventListener("DOMContentLoaded", showResults);
}
