// The parts from which forecast.js builds its panels. A look is an agent's label and colour.
window.ctsl = Object.assign(window.ctsl ?? {}, {
  // Buttons of which one is pressed, at first the first. `choose` is given its number.
  forecastChoice(label, names, choose) {
    const buttons = names.map((name, i) => ctsl.button(name, () => {
      press(i);
      choose(i);
    }));
    const press = (chosen) => buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === chosen));
    press(0);
    return ctsl.html("div.choice", { role: "group", "aria-label": label }, ctsl.html("span", {}, label), buttons);
  },

  // A labelled bar, filled to a `share` of its length.
  forecastBar({ label, colour }, share, text) {
    const { html } = ctsl;
    const style = `--colour:${colour};--share:${100 * Math.max(share, 0)}%`;
    return html("div.bar", { style }, html("span", {}, label), html("i", {}), html("span.number", {}, text));
  },

  // Each predictor's surprise as the contexts arrive. The gap between the two curves takes the colour
  // of the lower one, so the larger area wins. `floors`, if given, are drawn as dotted lines.
  forecastChart(curves, floors, looks) {
    const { html, svg } = ctsl;
    const WIDTH = 340;
    const HEIGHT = 230;
    const FEW = 24; // the most contexts that have room for a marker each
    const PENS = {
      independent: { dashes: "none", marker: "M-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0-6.4 0" },
      joint: { dashes: "6 3", marker: "M0-4.4 4 3H-4Z" },
    };
    const box = { left: 46, right: WIDTH - 8, top: 8, bottom: HEIGHT - 38 };
    const names = Object.keys(curves);
    const size = curves.joint.length;
    const values = Object.values(curves).flat();
    const highest = Math.max(2.25, ...values.map((bits) => Math.ceil(2 * bits - 0.4) / 2 + 0.25));
    const lowest = floors ? Math.max(Math.ceil(2 * Math.min(floors.joint, ...values)) / 2 - 0.5, 0) : 0;
    const x = (context) => box.left + ((box.right - box.left) * (context - 0.5)) / size;
    const y = (bits) => box.bottom - ((box.bottom - box.top) * (bits - lowest)) / (highest - lowest);
    const points = (name) => curves[name].map((bits, i) => [x(i + 1), y(bits)]);
    const text = (x, y, words, more) => svg("text", { x, y, ...more }, `${words}`);
    const stroke = (name) => ({ stroke: looks[name].colour, "stroke-dasharray": PENS[name].dashes });

    // The outline of the lower curve, with a corner wherever the two cross.
    const gaps = curves.joint.map((bits, i) => bits - curves.independent[i]);
    const lower = curves.joint.flatMap((bits, i) => {
      const here = [x(i + 1), y(Math.min(bits, curves.independent[i]))];
      if (!(gaps[i] * gaps[i + 1] < 0)) return [here];
      const part = gaps[i] / (gaps[i] - gaps[i + 1]);
      return [here, [x(i + 1 + part), y(bits + part * (curves.joint[i + 1] - bits))]];
    });
    const gain = (name, i) => svg("polygon", {
      points: [...lower, ...points(names[1 - i]).reverse()].join(" "),
      fill: looks[name].colour,
    });
    const line = (name) => svg("polyline", { points: points(name).join(" "), ...stroke(name) });
    const markers = (name) => points(name).map((point) =>
      svg("path", { d: PENS[name].marker, transform: `translate(${point})`, fill: looks[name].colour }));
    const floor = (name) =>
      svg("path.floor", { d: `M${box.left} ${y(floors[name])}H${box.right}`, stroke: looks[name].colour });

    const every = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((step) => size / step <= 8);
    const across = Array.from({ length: Math.floor(size / every) }, (_, i) => (i + 1) * every);
    const halves = Array.from({ length: 2 * (highest - lowest) + 1 }, (_, i) => lowest + i / 2);
    const up = halves.length > 5 ? halves.filter(Number.isInteger) : halves;
    const ends = names.map((name) => `${curves[name].at(-1)?.toFixed(2)} bits for ${name}`).join(" and ");
    const description = size ? `The surprise at each context. At the last it is ${ends}.` : "No contexts.";
    const drawing = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description },
      svg("path.axes", { d: `M${box.left} ${box.top}V${box.bottom}H${box.right}` }),
      across.map((context) => text(x(context), box.bottom + 11, context)),
      up.map((bits) => text(box.left - 6, y(bits), bits, { class: "end" })),
      text((box.left + box.right) / 2, HEIGHT - 9, "Contexts, as they arrive"),
      text(-(box.top + box.bottom) / 2, 9, "Surprise (bits)", { transform: "rotate(-90)" }),
      names.map(gain),
      floors && size ? names.map(floor) : [],
      names.map(line),
      size <= FEW ? names.flatMap(markers) : []);

    const swatch = (sample) => svg("svg", { viewBox: "0 0 24 8", "aria-hidden": true }, sample);
    const key = (label, sample) => html("span", {}, swatch(sample), label);
    const sample = (name) => svg("polyline", { points: "0,4 24,4", ...stroke(name) });
    const legend = names.map((name) => key(looks[name].label, sample(name)));
    if (floors) legend.push(key("Long-run floors", svg("path.floor", { d: "M0 4H24", stroke: "currentColor" })));
    return html("div.chart", {}, html("p.legend", {}, legend), drawing);
  },
});
