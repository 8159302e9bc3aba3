// Elements, grids and storage, for the player and for the book's widgets.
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

  // What is kept in one of the browser's stores, for a widget whose data is the text `source`.
  // Other data starts afresh. Where storage is forbidden, nothing is kept.
  memory(source, store) {
    const key = `ctsl:${[...source].reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0, 0)}`;
    return {
      key,
      load() { try { return JSON.parse(window[store].getItem(key)); } catch { return null; } },
      save(state) { try { window[store].setItem(key, JSON.stringify(state)); return true; } catch { return false; } },
    };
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
      wall: (cell) => place(cell, "rect.wall", { x: -0.5, y: -0.5, width: 1, height: 1 }),
      door: (cell, label) => svg("g.door", { style: `transform:${at(cell)}` },
        svg("rect", { x: -0.43, y: -0.35, width: 0.86, height: 0.7, rx: 0.1 }),
        svg("text", { transform: `scale(${Math.min(0.05, 0.12 / label.length)})` }, label)),
      barrier(ends) { // across the line from one cell's centre to the other's
        const [[x1, y1], [x2, y2]] = ends.map(centre);
        return svg("path.barrier", { d: `M${(x1 + x2 + y1 - y2) / 2} ${(y1 + y2 + x1 - x2) / 2}l${y2 - y1} ${x2 - x1}` });
      },
      star: (cell) => place(cell, "path.star", { d: star }),
    };
  },
});
