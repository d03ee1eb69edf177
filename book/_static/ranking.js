// Which passages answer a query. Lunr keeps the index and gives the scores.

const FORMULA = String.raw`\\\(.*?\\\)`;
// A formula, a name like "Claim 2", a name of two parts, a Chinese character, or a word.
const TOKEN = new RegExp(
  [
    FORMULA,
    String.raw`(?:claim|lemma|figure|exercise|chapter|worksheet)\s(?:[a-z]\.)?\d+(?:\.\d+)?`,
    String.raw`k[-\s]?means(?:\s?\+\+)?|scikit[-\s]learn`,
    String.raw`\p{Script=Han}`,
    String.raw`[\p{Script=Latin}\d]+(?:_[a-z\d]+)*`,
  ].join("|"),
  "giu",
);
// Makes one word of "normalise" and "normalization", which Lunr would cut down to "normal".
const IZE = /(?<=\w{4})i[sz](?:e[ds]?|ing|ations?)$/;
const FIELDS = { terms: 3, heading: 4, bold: 1, page: 1, text: 1 }; // with their weights

/** The form in which a token is indexed, or undefined if it is not. */
function stem(token) {
  if (token.startsWith("\\")) return undefined;
  const plain = token.toLowerCase().normalize("NFD").replace(/[-\s\p{Mark}]/gu, "");
  const usual = plain.replace("scikitlearn", "sklearn").replace(IZE, "iz");
  const word = lunr.stopWordFilter(new lunr.Token(usual));
  return word && lunr.stemmer(word).toString();
}

const stems = new Map();

/** The terms of a text, each with its place there. */
function terms(text) {
  return [...text.matchAll(TOKEN)].flatMap(({ 0: token, index }) => {
    if (!stems.has(token)) stems.set(token, stem(token));
    const term = stems.get(token);
    return term ? [{ term, start: index, end: index + token.length }] : [];
  });
}

/** The chapters teach a thing, where code, a summary or another page only uses it. */
function weight({ address, heading, code }) {
  const teaches = /^book\/(\d|appendix)/.test(address) && heading !== "Summary";
  return (teaches ? 1 : 0.6) * (code ? 0.35 : 1);
}

const index = lunr((builder) => {
  builder.pipeline.reset();
  builder.searchPipeline.reset();
  builder.tokenizer = (text) => terms(text).map(({ term }) => new lunr.Token(term));
  builder.b(0); // Length does not count against a field: most passages have no terms at all.
  for (const [field, boost] of Object.entries(FIELDS)) builder.field(field, { boost });
  PASSAGES.forEach((passage, id) => {
    const heading = passage.heading.replace(/^\d+\. /, "Chapter $&");
    builder.add({ ...passage, heading, id }, { boost: weight(passage) });
  });
});

/** The hits for one term. One that the book lacks may be unfinished or misspelled. */
function lookUp(term) {
  const ways = [{}];
  if (term.length > 2) ways.push({ wildcard: lunr.Query.wildcard.TRAILING });
  if (term.length > 4 && !/\d/.test(term)) ways.push({ editDistance: 1 });
  if (term.length > 7 && !/\d/.test(term)) ways.push({ editDistance: 2 });
  for (const way of ways) {
    const hits = index.query((query) => query.term(term, way));
    if (hits.length) return hits;
  }
  return [];
}

/** The best passage of each section that answers a query, best first, with the terms it holds. */
function search(query) {
  const found = new Map();
  for (const term of new Set(terms(query).map(({ term }) => term))) {
    for (const { ref, score, matchData } of lookUp(term)) {
      const hit = found.get(ref) ?? { ...PASSAGES[ref], score: 0, count: 0, matches: [] };
      hit.score += score;
      hit.count += 1;
      hit.matches.push(...Object.keys(matchData.metadata));
      found.set(ref, hit);
    }
  }
  const isNamed = (heading) => heading.toLowerCase() === query.trim().toLowerCase();
  const merit = ({ score, count, heading }) => score * count * (isNamed(heading) ? 2 : 1);
  const hits = [...found.values()].sort((a, b) => merit(b) - merit(a));
  const sections = new Map();
  for (const hit of hits) {
    const section = `${hit.page}\n${hit.heading}`;
    if (!sections.has(section) && merit(hit) > merit(hits[0]) / 15) sections.set(section, hit);
  }
  return [...sections.values()];
}
