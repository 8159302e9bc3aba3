// List axe-core's findings in the article, under all its serious and critical rules or `only` some.
async (only) => {
  const article = document.querySelector(".bd-article");

  // Measuring contrast is slow, and most text is styled like other text. So it is measured once
  // for each kind of element: its tag and paint, and those of every element around it.
  const [kinds, measured] = [new Map(), new Set()];
  const own = (node) => node.nodeType === Node.TEXT_NODE && /\w\w|\d/.test(node.data);
  for (const element of article.querySelectorAll(":not(mjx-container *)")) {
    const { color, background, opacity, fontSize, fontWeight } = getComputedStyle(element);
    const kind = [kinds.get(element.parentElement), element.tagName, color, background, opacity, fontSize, fontWeight].join();
    const first = !measured.has(kind) && [...element.childNodes].some(own) && element.checkVisibility();
    kinds.set(element, kind);
    if (first) measured.add(kind);
    element.toggleAttribute("data-first-of-its-kind", first);
  }
  axe.configure({ rules: [{ id: "color-contrast", selector: "[data-first-of-its-kind]" }] });

  const grave = ({ impact }) => impact === "serious" || impact === "critical";
  const rules = axe._audit.rules.filter((rule) => grave(rule) && rule.enabled && !rule.tags.includes("experimental"));
  const options = { runOnly: only.length ? only : rules.map(({ id }) => id), resultTypes: ["violations"], preload: false, selectors: false };
  const { violations } = await axe.run(article, options);
  return violations.map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html} ${nodes[0].failureSummary}`);
}
