// The table of goals by mappings, which the reader fills with contexts. It is one stop for Tab.
// `change(goal, mapping, by)` is called with 1 to put a context in, and with -1 to take one out.
(window.ctsl ??= {}).forecastTable = (kinds, change) => {
  const { html } = ctsl;
  const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  const EDITS = { "+": 1, "=": 1, "-": -1, Delete: -1, Backspace: -1 };
  const places = Array.from({ length: kinds }, (_, i) => i);
  const letter = (goal) => String.fromCharCode(65 + goal);

  let tap = 1;
  const tool = ctsl.forecastChoice("A tap will", ["add", "remove"], (chosen) => {
    tap = chosen ? -1 : 1;
  });

  function cell(goal, mapping) {
    const button = ctsl.button("", () => change(goal, mapping, tap));
    button.tabIndex = goal || mapping ? -1 : 0;
    button.onfocus = () => {
      for (const each of cells.flat()) each.tabIndex = each === button ? 0 : -1;
    };
    button.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in ARROWS) {
        const [down, right] = ARROWS[event.key];
        cells[goal + down]?.[mapping + right]?.focus();
      } else if (event.key in EDITS) {
        change(goal, mapping, EDITS[event.key]);
      } else {
        return;
      }
      event.preventDefault();
      event.stopPropagation(); // or the theme may take an arrow as a wish to turn the page
    };
    return button;
  }

  const cells = places.map((goal) => places.map((mapping) => cell(goal, mapping)));
  const sums = places.map(() => html("td.all", {}));
  const heading = (scope, text) => html("th", { scope }, text);
  const row = (goal) => html("tr", {},
    heading("row", letter(goal)),
    cells[goal].map((button) => html("td", {}, button)),
    sums[goal]);
  const table = html("table", { role: "grid", "aria-label": "Contexts, by goal and mapping" },
    html("thead", {}, html("tr", {},
      heading("col", "Goal"),
      places.map((mapping) => heading("col", `${mapping + 1}`)),
      heading("col", "All"))),
    html("tbody", {}, places.map(row)));
  const across = html("p.across", { "aria-hidden": true }, "Mapping");
  const keys = html("p.note.keys", {}, "Arrow keys move, + adds and − removes.");

  // Each dot stands for `repeats` contexts. The column `marked`, if there is one, is outlined.
  function show(counts, repeats, marked) {
    counts.forEach((dots, goal) => {
      sums[goal].textContent = repeats * dots.reduce((total, count) => total + count);
      dots.forEach((count, mapping) => {
        const button = cells[goal][mapping];
        const contexts = `${count * repeats} context${count * repeats === 1 ? "" : "s"}`;
        button.setAttribute("aria-label", `Goal ${letter(goal)}, mapping ${mapping + 1}: ${contexts}`);
        button.replaceChildren(...Array.from({ length: count }, () => html("i", {})));
        button.parentElement.classList.toggle("marked", mapping === marked);
      });
    });
  }

  return { element: html("div.world", {}, across, table, tool, keys), show, letter };
};
