// Search the passages of book/_tools/extension/search.py, in place of Sphinx's search of whole pages.
// Sphinx still supplies the page, the box, `Stemmer` and `stopwords`.
document.addEventListener("DOMContentLoaded", () => {
  const results = document.querySelector(".bd-search-container #search-results");
  if (!results) return;
  const { html } = ctsl;
  const [SHOWN, EXCERPT] = [40, 220]; // results, and letters in each
  const WEIGHTS = { signpost: 1.5, chapter: 1.4, figure: 1.2, section: 1, dl: 0.8, exercise: 0.5, div: 0.4 }; // dl is the API, div a claim
  const ASIDE = /\/(evidence|course)\/|\/(performance|progress)\./; // pages that repeat the lessons' titles
  const ALSO = { // what a place is asked for by, besides its title
    "building-and-publishing": ["install", "set up", "setup", "get started", "PDF"],
    "what-falls-short": ["not reproduced", "not replicated", "failures"],
  };
  const SAME = {
    α: "alpha", β: "beta", γ: "gamma", ε: "epsilon", ϵ: "epsilon", η: "eta", λ: "lambda", σ: "sigma", φ: "phi", ϕ: "phi",
    π: "pi", figure: "fig", figures: "fig", equation: "eq", equations: "eq", eqn: "eq", sim: "simulation", gray: "grey",
    bayesian: "bayes", optimist: "optimism", optimistic: "optimism", learnt: "learn", human: "people", humans: "people",
  };
  const AMERICAN = [[/(?<=[iy])z(?=e|ing|ation)/, "s"], [/(?<=...)our(?=s?$|ed|ing|al|ite|hood)/, "or"], [/tre[sd]?$/, "ter"]];
  const DULL = new Set([...stopwords, ..."an can did do does how i mean me my s what when where which who why you".split(" ")]);
  const WORD = /([Pp]seudo|\p{L}+|\d+(?:\.\d+)?)/u; // so "3B" is two words, and "Fig 3" is a part of "Fig 3B"
  // A term is a word, or words that must stand together: a quotation, a numbered thing, a denial or a compound.
  const TERM = /["“][^"“”]+["”]|\b(?:fig(?:ure)?|eq(?:n|uation)?|sim(?:ulation)?|exercise|experiment|class|claim|s)s?[. (]*\d+(?:\.\d+)?[a-e]?\b|\bnot \p{L}+|\p{L}+(?:-\p{L}+)*|\d+(?:\.\d+)?/gu;
  const stemmer = new Stemmer();
  const stems = new Map();

  function stem(word) {
    const lower = word.toLowerCase();
    const spelt = () => AMERICAN.reduce((text, rule) => text.replace(...rule), Object.hasOwn(SAME, lower) ? SAME[lower] : lower);
    return stems.get(lower) ?? stems.set(lower, stemmer.stemWord(spelt())).get(lower);
  }

  const pieces = (text) => text.split(WORD); // words are at the odd places
  const plain = (text) => pieces(text.toLowerCase()).filter((_, i) => i % 2);
  const words = (text) => plain(text).map((word) => ` ${stem(word)} `).join(""); // in which a term is a substring
  const length = (text) => plain(text).filter((word) => !DULL.has(word)).length;

  // A title counts most, and the more so the less else is in it. Each of its clauses is a title.
  function score({ kind, title, text, code, page, url }, terms, query, spare) {
    const names = [title, ...title.split(/[:,] | \(/), ...ALSO[url.split("#")[1]] ?? []];
    const [named, told, coded, chapter] = [names.join(" "), text.join(" "), code, page].map(words);
    const among = (...parts) => terms.filter((term) => parts.some((part) => part.includes(term))).length;
    if (!among(named, told, coded) || among(named, told, coded, chapter) < terms.length - spare) return 0;
    const uses = terms.reduce((sum, term) => sum + Math.log1p(told.split(term).length - 1), 0);
    const fits = names.filter((name) => among(words(name)) === terms.length);
    const whole = Math.max((2 * among(named, chapter)) / terms.length, ...fits.map((name) => 8 + 8 * Math.min(length(query) / length(name), 1)));
    const phrase = length(query) > 1 && told.includes(words(query));
    const weight = (title.startsWith("Exercise") ? WEIGHTS.exercise : WEIGHTS[kind]) * (ASIDE.test(url) && kind !== "signpost" ? 0.6 : 1);
    return weight * (0.1 + whole + 2 * phrase + uses / terms.length);
  }

  // The paragraph with most of the terms, from the sentence in which the first of them stands.
  function excerpt({ text }, terms) {
    const count = (part) => terms.filter((term) => words(part).includes(term)).length;
    const best = text.reduce((a, b) => (count(b) > count(a) ? b : a), text[0] ?? "");
    const sentences = best.split(/(?<=[.?!]) (?=[A-Z])/);
    const rest = best.length <= EXCERPT ? best : sentences.slice(Math.max(sentences.findIndex(count), 0)).join(" ");
    const cut = rest.length <= EXCERPT ? rest : `${rest.slice(0, rest.lastIndexOf(" ", EXCERPT))} …`;
    return pieces(cut).map((piece, i) => (i % 2 && terms.join("").includes(words(piece)) ? html("mark", {}, piece) : piece));
  }

  function show(query) {
    const known = words(ctsl.passages.map(({ title, text, code }) => `${title} ${text.join(" ")} ${code}`).join(" "));
    const spellings = [...stems.keys()];
    const completed = (term) => (known.includes(words(term)) ? term : spellings.find((whole) => whole.startsWith(term) && known.includes(words(whole))) ?? term);
    const terms = (query.toLowerCase().match(TERM) ?? []).filter((term) => !DULL.has(term)).map(completed).map(words).filter(Boolean);
    const rank = (spare) => ctsl.passages.map((passage) => [score(passage, terms, query, spare), passage])
      .filter(([points]) => points).sort(([a], [b]) => b - a).map(([, passage]) => passage);
    const exact = rank(0);
    const ranked = exact.length ? exact : rank(1);
    const found = ranked.filter(({ url }, i) => ranked.findIndex((other) => other.url === url) === i);
    const summary = !found.length ? `Nothing was found for “${query}”. Try fewer words, or other ones.`
      : !exact.length ? "No place has all of those words. These have all but one."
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
