// What the widgets share. Their data comes from ctsl_book; no script here knows the model.
// These are plain scripts, as modules do not load from file://, and may come in any order.
window.ctsl = Object.assign(window.ctsl ?? {}, {
  arrows: { up: "↑", down: "↓", left: "←", right: "→", none: "·" },

  // An element, from "tag.class.class". Children that are strings stay text.
  html(spec, attributes, ...children) {
    return ctsl.element("http://www.w3.org/1999/xhtml", spec, attributes, children);
  },

  svg(spec, attributes, ...children) {
    return ctsl.element("http://www.w3.org/2000/svg", spec, attributes, children);
  },

  element(namespace, spec, attributes, children) {
    const [tag, ...classes] = spec.split(".");
    const made = document.createElementNS(namespace, tag);
    if (classes.length) made.classList.add(...classes);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children.flat());
    return made;
  },

  button(text, onclick) {
    return Object.assign(ctsl.html("button", { type: "button" }, text), { onclick });
  },

  // Left to itself, a browser would put the thumb back after Back, and tell no script.
  range(label, max, value) {
    return ctsl.html("input", { type: "range", max, value, autocomplete: "off", "aria-label": label });
  },

  // What a widget keeps for as long as the tab is open, through a reload and Back. `source` is its
  // data, so that a rebuilt page starts afresh. Where storage is forbidden, it keeps nothing.
  memory(source) {
    const key = `ctsl:${[...source].reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0, 0)}`;
    return {
      load() { try { return JSON.parse(sessionStorage.getItem(key)); } catch { return null; } },
      save(state) { try { sessionStorage.setItem(key, JSON.stringify(state)); } catch { /* play on */ } },
    };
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

  // Ways to draw on a grid whose cells are numbered as in ctsl, with y pointing up.
  grid([width, height]) {
    const { svg } = ctsl;
    const xy = (cell) => [Math.floor(cell / height), cell % height];
    const centre = (cell) => [xy(cell)[0] + 0.5, height - xy(cell)[1] - 0.5];
    const at = (cell) => `translate(${centre(cell).join("px,")}px)`;
    const place = (cell, spec, attributes) => svg(spec, { ...attributes, style: `transform:${at(cell)}` });
    const star = "M0-.4.11-.14.4-.12.18.07.25.35 0 .2-.25.35-.18.07-.4-.12-.11-.14Z";
    return {
      xy, centre, at,
      cells: Array.from({ length: width * height }, (_, cell) => cell),
      board: (label, ...parts) =>
        svg("svg.board", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, ...parts),
      tile: (cell, opacity) =>
        place(cell, "rect.tile", { x: -0.47, y: -0.47, width: 0.94, height: 0.94, rx: 0.1, "fill-opacity": opacity }),
      disc: (cell, kind, r) => place(cell, `circle.${kind}`, { r }),
      star: (cell) => place(cell, "path.star", { d: star }),
    };
  },
});

document.addEventListener("DOMContentLoaded", () => {
  for (const widget of document.querySelectorAll(".widget[data-widget]")) {
    const kind = widget.dataset.widget;
    const live = ctsl.html(`div.widget-live.${kind}`, {});
    const source = widget.querySelector("script").textContent;
    ctsl[kind](live, JSON.parse(source), ctsl.memory(source));
    widget.append(live); // which hides the still figure, so that stays if the above fails
  }
});
