// List axe-core's findings in the article, under all its serious and critical rules or `only` some.
// Axe is slow, and most of a page is like something else. So a tab examines each look until it has
// passed once. A look is an element's markup and paint, its parent's, and what is behind them.
async (only) => {
  const article = document.querySelector(".bd-article, .bd-search-container");
  document.getAnimations().forEach((fading) => fading.finish()); // or axe sees half-way colours

  const passed = new Set(JSON.parse(sessionStorage[`looks ${only}`] ?? "[]"));
  const behind = new Map([[article, getComputedStyle(document.body).backgroundColor]]);
  const words = (node) => node.nodeType === Node.TEXT_NODE && /\w\w|\d/.test(node.data);
  const attribute = ({ name, value }) => (/^(role|type|scope|tabindex)$/.test(name) ? name + value : name + !value.trim());
  const fresh = [];
  for (const element of article.querySelectorAll(":not(mjx-container *)")) {
    const { parentElement: parent, tagName, childNodes, attributes, textContent } = element;
    const { color, backgroundColor, backgroundImage, opacity, font, textDecorationLine } = getComputedStyle(element);
    const paint = [backgroundColor, backgroundImage, opacity].join();
    behind.set(element, behind.get(parent) + (paint === "rgba(0, 0, 0, 0),none,1" ? "" : paint));
    const markup = [parent.tagName, tagName, [...attributes].map(attribute), [...childNodes].some(words), !textContent.trim()];
    const look = [behind.get(element), getComputedStyle(parent).color, color, font, textDecorationLine, markup].join();
    if (passed.has(look) || !element.checkVisibility()) continue;
    passed.add(look);
    fresh.push(element);
  }
  if (!fresh.length) return [];

  // Axe reads the whole document, whatever it is asked about. So the dull parts step out for a moment.
  const dull = [...document.querySelectorAll(".bd-sidebar-primary, .bd-sidebar-secondary, mjx-math, pre, tbody, .ctsl-claim, section > p")]
    .filter((part) => !fresh.some((element) => part.contains(element)))
    .map((part) => [part, [...part.childNodes]]);
  dull.forEach(([part]) => part.replaceChildren());
  if (!window.axe) await new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), { src: "/axe.js", onload })));
  fresh.forEach((element) => element.toggleAttribute("data-new-look", true));
  axe.configure({ rules: [{ id: "color-contrast", selector: "[data-new-look]" }] });
  const grave = ({ impact, enabled, tags }) => ["serious", "critical"].includes(impact) && enabled && !tags.includes("experimental");
  const runOnly = only.length ? only : axe._audit.rules.filter(grave).map(({ id }) => id);
  const { violations } = await axe.run(article, { runOnly, resultTypes: ["violations"], preload: false, selectors: false });
  fresh.forEach((element) => element.removeAttribute("data-new-look"));
  dull.forEach(([part, children]) => part.replaceChildren(...children));

  if (!violations.length) sessionStorage[`looks ${only}`] = JSON.stringify([...passed]);
  return violations.map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html} ${nodes[0].failureSummary}`);
}
