// Search the passages of book/_tools/search.py, in place of Sphinx's search of whole pages.
// Sphinx still supplies the page, the box, `Stemmer` and `stopwords`.
document.addEventListener("DOMContentLoaded", () => {
  const results = document.querySelector(".bd-search-container #search-results");
  if (!results) return;
  const { html } = ctsl;
  const [SHOWN, EXCERPT] = [40, 220]; // results, and letters in each
  const WEIGHTS = { signpost: 1.5, figure: 1.2, section: 1, dl: 0.8, exercise: 0.5, div: 0.3 }; // dl is the API, div a claim
  const SAME = {
    α: "alpha", β: "beta", γ: "gamma", ε: "epsilon", ϵ: "epsilon", η: "eta", λ: "lambda", σ: "sigma", φ: "phi", ϕ: "phi",
    π: "pi", figure: "fig", figures: "fig", equation: "eq", equations: "eq",
  };
  const WORD = /([\p{L}\p{Nd}]+)/u;
  const stemmer = new Stemmer();
  const stems = new Map();

  function stem(word) {
    const spelt = word.toLowerCase().replace(/iz(?=e|ing|ation)/, "is"); // either spelling finds both
    if (!stems.has(spelt)) stems.set(spelt, stemmer.stemWord(Object.hasOwn(SAME, spelt) ? SAME[spelt] : spelt));
    return stems.get(spelt);
  }

  const pieces = (text) => text.split(WORD); // words are at the odd places
  const plain = (text) => pieces(text.toLowerCase()).filter((piece, i) => i % 2 && !stopwords.includes(piece));
  const words = (text) => plain(text).map(stem);

  // Every term must occur. A title counts most, and the more so the less else is in it.
  function score({ kind, title, text, code }, terms) {
    const [named, told, coded] = [title, text.join(" "), code].map(words);
    if (!terms.every((term) => [named, told, coded].some((list) => list.includes(term)))) return 0;
    const uses = terms.reduce((sum, term) => sum + Math.log1p(told.filter((word) => word === term).length), 0);
    const inTitle = terms.filter((term) => named.includes(term)).length;
    const phrase = terms.length > 1 && ` ${told.join(" ")} `.includes(` ${terms.join(" ")} `);
    const whole = inTitle === terms.length ? 8 + (8 * inTitle) / named.length : inTitle / terms.length;
    const weight = title.startsWith("Exercise") ? WEIGHTS.exercise : WEIGHTS[kind];
    return weight * (0.1 + whole + 2 * phrase + uses / terms.length);
  }

  // The paragraph with most of the terms, from the sentence in which the first of them stands.
  function excerpt({ text }, terms) {
    const count = (part) => terms.filter((term) => words(part).includes(term)).length;
    const best = text.reduce((a, b) => (count(b) > count(a) ? b : a), text[0] ?? "");
    const sentences = best.split(/(?<=[.?!]) (?=[A-Z])/);
    const rest = best.length <= EXCERPT ? best : sentences.slice(Math.max(sentences.findIndex(count), 0)).join(" ");
    const cut = rest.length <= EXCERPT ? rest : `${rest.slice(0, rest.lastIndexOf(" ", EXCERPT))} …`;
    return pieces(cut).map((piece, i) => (i % 2 && terms.includes(stem(piece)) ? html("mark", {}, piece) : piece));
  }

  function show(query) {
    const known = new Set(ctsl.passages.flatMap(({ title, text, code }) => words(`${title} ${text.join(" ")} ${code}`)));
    const spellings = [...stems.keys()];
    const completed = (word) => (known.has(stem(word)) ? word : spellings.find((whole) => whole.startsWith(word)) ?? word);
    const terms = plain(query).map(completed).map(stem);
    const ranked = ctsl.passages.map((passage) => [terms.length && score(passage, terms), passage])
      .filter(([points]) => points).sort(([a], [b]) => b - a).map(([, passage]) => passage);
    const found = ranked.filter(({ url }, i) => ranked.findIndex((other) => other.url === url) === i);
    const summary = !found.length ? `Nothing was found for “${query}”. Try fewer words, or other ones.`
      : found.length > SHOWN ? `The best ${SHOWN} of ${found.length} places.`
      : `${found.length} place${found.length > 1 ? "s" : ""}.`;
    const item = (passage) => html("li", {},
      html("a", { href: passage.url }, passage.title),
      html("small", {}, passage.page),
      html("p.context", {}, excerpt(passage, terms)));
    results.replaceChildren(html("p.search-summary", { role: "status" }, summary), html("ul.search", {}, found.slice(0, SHOWN).map(item)));
  }

  Search.performSearch = (query) =>
    document.body.append(Object.assign(html("script", { src: "passages.js" }), { onload: () => show(query) }));
});
