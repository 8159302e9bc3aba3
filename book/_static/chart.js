// Draw a panel of ctsl_book.shared.charts, with a layer of further series on top.
(window.ctsl ??= {}).chart = (panel, layer, description) => {
  const { html, svg } = ctsl;
  const longest = Math.max(...panel.y.texts.map((text) => text.length));
  const [width, height, top] = [340, 235, 8];
  const [left, right, bottom] = [(panel.y.label ? 26 : 8) + 7 * longest, width - 14, height - 42];
  const along = ({ limits: [low, high] }, from, to) => (v) => from + ((to - from) * (v - low)) / (high - low);
  const [x, y] = [along(panel.x, left, right), along(panel.y, bottom, top)];
  const dashes = { "-": "none", "--": "6 3", ":": "2 3" };
  const stroke = (s) => ({ stroke: s.colour, "stroke-dasharray": dashes[s.dash] });
  const text = (x, y, words, more) => svg("text", { x, y, ...more }, words);

  const kinds = {
    line: (s) => svg("polyline", { points: s.x.map((v, i) => [x(v), y(s.y[i])]).join(" "), ...stroke(s) }),
    bars: (s) => s.x.map((v, i) => svg("rect", {
      x: x(v - 0.4), y: y(s.y[i]), width: x(0.8) - x(0), height: y(0) - y(s.y[i]), fill: s.colour,
    })),
    dots: (s) => s.x.map((v, i) => svg("circle", { cx: x(v), cy: y(s.y[i]), r: 2.3, fill: s.colour })),
    ring: (s) => svg("circle.ring", { cx: x(s.x[0]), cy: y(s.y[0]), r: 7, stroke: s.colour }),
    text: (s) => text(x(s.x[0]), y(s.y[0]), s.label),
  };
  const series = [...panel.series, ...layer].sort((a, b) => (b.kind === "bars") - (a.kind === "bars")); // bars behind
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    svg("path.axes", { d: `M${left} ${top}V${bottom}H${right}` }),
    svg("path.axes", { d: panel.x.ticks.map((tick) => `M${x(tick)} ${bottom}v4`).join("") }),
    panel.x.ticks.map((tick, i) => text(x(tick), bottom + 14, panel.x.texts[i])),
    panel.y.ticks.map((tick, i) => text(left - 5, y(tick), panel.y.texts[i], { class: "end" })),
    text((left + right) / 2, height - 9, panel.x.label),
    text(-(top + bottom) / 2, 9, panel.y.label, { transform: "rotate(-90)" }),
    series.flatMap((s) => kinds[s.kind](s)));
  const swatch = (s) => svg("svg", { viewBox: "0 0 24 8", "aria-hidden": true },
    svg("polyline", { points: "0,4 24,4", ...stroke(s) }));
  const legend = series.filter((s) => s.kind === "line" && s.label).map((s) => html("span", {}, swatch(s), s.label));
  return html("div.chart", {}, html("p.title", {}, panel.title), drawing, html("p.legend", {}, legend));
};
