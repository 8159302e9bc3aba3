// What the widgets share, besides the package's draw.js.
// Their data comes from ctsl_book. Only forecast-model.js computes any of the theory itself.
// These are plain scripts, as modules do not load from file://, and may come in any order.
window.ctsl = Object.assign(window.ctsl ?? {}, {
  // Left to itself, a browser would put the thumb back after Back, and tell no script.
  range(label, max, value) {
    return ctsl.html("input", { type: "range", max, value, autocomplete: "off", "aria-label": label });
  },

  // A table whose first row and first column are headers.
  table(caption, [head, ...rows]) {
    const { html } = ctsl;
    const cell = (content) => (content instanceof HTMLTableCellElement ? content : html("td", {}, content));
    const row = ([name, ...cells]) => html("tr", {}, html("th", { scope: "row" }, name), cells.map(cell));
    return html("table", {},
      html("caption", {}, caption),
      html("thead", {}, html("tr", {}, head.map((name) => html("th", { scope: "col" }, name)))),
      html("tbody", {}, rows.map(row)));
  },
});

document.addEventListener("DOMContentLoaded", () => {
  for (const widget of document.querySelectorAll(".widget[data-widget]")) {
    const kind = widget.dataset.widget;
    const live = ctsl.html(`div.widget-live.${kind}`, {});
    const source = widget.querySelector("script").textContent;
    ctsl[kind](live, JSON.parse(source), ctsl.memory(source, "sessionStorage"));
    widget.append(live); // which hides the still figure, so that stays if the above fails
  }
});
