// List axe-core's findings in the article, under all its serious and critical rules or `only` some.
async (only) => {
  const article = document.querySelector(".bd-article, .bd-search-container");
  document.getAnimations().forEach((fading) => fading.finish()); // or axe sees half-way colours

  // Measuring contrast is slow, and most text looks like other text. So a tab measures each look
  // until it has passed once. A look is an element's paint, its parent's colour and what is behind.
  const passed = new Set(JSON.parse(sessionStorage.looks ?? "[]"));
  const behind = new Map([[article, getComputedStyle(document.body).backgroundColor]]);
  const words = (node) => node.nodeType === Node.TEXT_NODE && /\w\w|\d/.test(node.data);
  for (const element of article.querySelectorAll(":not(mjx-container *)")) {
    const { parentElement: parent, tagName, childNodes } = element;
    const { color, backgroundColor, backgroundImage, opacity, font, textDecorationLine } = getComputedStyle(element);
    const paint = [backgroundColor, backgroundImage, opacity].join();
    behind.set(element, behind.get(parent) + (paint === "rgba(0, 0, 0, 0),none,1" ? "" : paint));
    const look = [behind.get(element), getComputedStyle(parent).color, tagName, color, font, textDecorationLine].join();
    const fresh = !passed.has(look) && [...childNodes].some(words) && element.checkVisibility();
    if (fresh) passed.add(look);
    element.toggleAttribute("data-new-look", fresh);
  }
  axe.configure({ rules: [{ id: "color-contrast", selector: "[data-new-look]" }] });

  const grave = ({ impact, enabled, tags }) => ["serious", "critical"].includes(impact) && enabled && !tags.includes("experimental");
  const runOnly = only.length ? only : axe._audit.rules.filter(grave).map(({ id }) => id);
  const { violations } = await axe.run(article, { runOnly, resultTypes: ["violations"], preload: false, selectors: false });
  if (!violations.length) sessionStorage.looks = JSON.stringify([...passed]);
  return violations.map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html} ${nodes[0].failureSummary}`);
}
