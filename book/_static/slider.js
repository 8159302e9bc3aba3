// A slider that picks one of the frames of ctsl_book.shared.sliders.
(window.ctsl ??= {}).slider = (root, { label, panels, frames, start }, memory) => {
  const { html, chart } = ctsl;
  const input = ctsl.range(label, frames.length - 1, memory.load() ?? start);
  const value = html("b.value", {});
  const rows = html("div.symbols", {});
  const charts = html("div.columns", {});
  const status = html("p.status", { role: "status" });
  root.append(html("div.controls", {}, html("b", {}, label), input, value), status, rows, charts);

  // A sequence as tiles. Its first kind of symbol has one tint, and the other kind another.
  const tiles = ([name, symbols]) => html("div", { role: "img", "aria-label": `${name}: ${[...symbols].join(" ")}` },
    html("b", {}, name),
    [...symbols].map((symbol) => html(symbol === symbols[0] ? "span" : "span.other", {}, symbols.length > 24 ? "" : symbol)));

  input.oninput = () => {
    const frame = frames[input.value];
    memory.save(input.valueAsNumber);
    input.setAttribute("aria-valuetext", frame.value);
    value.textContent = frame.value;
    status.textContent = frame.text;
    rows.replaceChildren(...Object.entries(frame.rows ?? {}).map(tiles));
    charts.replaceChildren(...panels.map((panel, i) => chart(panel, frame.layers[i], `${panel.title}. ${frame.text}`)));
  };
  input.oninput();
};
