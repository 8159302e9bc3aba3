// What every page needs beyond the theme: links that land, signs on what scrolls, print, and Back.
document.addEventListener("DOMContentLoaded", () => {
  const article = document.querySelector(".bd-article, .bd-search-container");
  const { dataset: theme } = document.documentElement;
  const frame = () => new Promise(requestAnimationFrame);
  const settled = new Promise((loaded) => addEventListener("load", loaded)).then(async () => {
    await window.MathJax?.startup?.promise;
    await frame(); // in which the equations ask for their fonts
    await document.fonts.ready;
  });

  // Links. The browser alone misses a target that is folded, or that is pushed down by
  // equations. A vote goes to the foot of the screen, to keep its answer off it.

  function target() {
    const named = document.querySelector(":target");
    const panel = named && document.querySelector(`.stack > [data-for="${CSS.escape(named.id)}"]`);
    return panel?.getClientRects().length ? panel : named?.closest("blockquote") ?? named;
  }

  function land() {
    const found = target();
    for (let part = found; part; part = part.parentElement) if (part.matches("details")) part.open = true;
    found?.scrollIntoView({ block: found.matches("blockquote") ? "end" : "start", behavior: "instant" });
  }

  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") { // a return keeps its place
    let moved = false;
    for (const input of ["wheel", "pointerdown", "keydown"]) addEventListener(input, () => (moved = true), { once: true });
    frame().then(land);
    settled.then(frame).then(() => moved || land());
  }
  addEventListener("hashchange", () => target()?.closest("details, blockquote") && land());
  addEventListener("click", ({ target: clicked }) => {
    const link = clicked.closest("a[href]");
    link?.closest("dialog")?.close(); // a phone's menu, or its list of contents
    if (link?.hash && link.pathname === location.pathname) frame().then(land);
  });

  // Whatever is too wide scrolls in a box, and the style sheet shows on which sides there is more.

  function scroller(part) {
    if (!part || part === article) return [];
    return getComputedStyle(part).overflowX === "auto" ? [part] : scroller(part.parentElement);
  }

  const sides = ({ scrollLeft, scrollWidth, clientWidth }) =>
    [scrollLeft > 2 && "left", scrollWidth - clientWidth - scrollLeft > 2 && "right"].filter(Boolean).join(" ");

  function sign(boxes) {
    for (const [box, more] of boxes.map((each) => [each, sides(each)])) {
      if (more) Object.assign(box, box.matches(".cm-scroller") ? {} : { tabIndex: 0 }).dataset.more = more; // an editor takes the focus itself
      else delete box.dataset.more;
    }
  }

  const signAll = () => sign([...article.querySelectorAll("table, pre, div.math, .cm-content")].flatMap(scroller));
  new ResizeObserver(() => frame().then(signAll)).observe(article);
  settled.then(signAll);
  article.addEventListener("scroll", (event) => event.target.dataset.more && sign([event.target]), true);

  // Paper gets everything that is folded, in the light theme.

  addEventListener("beforeprint", () => {
    const [folded, before] = [article.querySelectorAll("details:not([open])"), theme.theme];
    const set = (open, colours) => {
      folded.forEach((part) => (part.open = open));
      theme.theme = colours;
    };
    set(true, "light");
    addEventListener("afterprint", () => set(false, before), { once: true });
  });

  // Back may bring a page out of the browser's cache just as it was left, menu, theme and all.

  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    document.querySelectorAll("dialog[open]").forEach((menu) => menu.close());
    const dark = matchMedia("(prefers-color-scheme: dark)").matches;
    theme.mode = localStorage.getItem("mode") ?? "auto";
    theme.theme = theme.mode === "auto" ? (dark ? "dark" : "light") : theme.mode;
  });
});
