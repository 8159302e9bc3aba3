// For a phone, cut each figure into its panels and stack them, each with the y axis that it shares.
// ctsl.notebook.show says where they are. A box is [left, bottom, right, top], with y upwards.
document.addEventListener("DOMContentLoaded", () => {
  const { html, svg } = ctsl;
  const [MARGIN, TEXT, PHONE] = [4, 22, 500]; // room about a panel, a line's height, and the widest figure that fits
  const extent = (panels) => [Math.min, Math.min, Math.max, Math.max].map((most, i) => most(...panels.map(({ whole }) => whole[i])));

  // Runs of neighbours that must stay together.
  const runs = (items, joined) => items.reduce((all, item) =>
    (all.length && joined(all.at(-1), item) ? all.at(-1).push(item) : all.push([item]), all), []);

  // Rows part only if each panel has its own title and x axis. A panel stays with a drawing that names its rows.
  const alone = ({ whole, frame, off }) => off || Math.min(frame[1] - whole[1], whole[3] - frame[3]) > TEXT;
  const leans = (panel, on) => panel.bare && `${panel.ylim}` === `${on.ylim}` && panel.frame[1] < on.frame[3] && on.frame[1] < panel.frame[3];
  const rows = (panels) => runs(panels.toSorted((a, b) => b.frame[3] - a.frame[3]),
    (row, next) => !panels.every(alone) || row.some(({ frame }) => next.frame[3] > frame[1]));
  const columns = (row) => runs(row.toSorted((a, b) => a.frame[0] - b.frame[0]),
    (column, next) => column.some((panel) => next.frame[0] < panel.frame[2] || (panel.off && leans(next, panel))));

  function stack(image, { crop = [], notes, panels = [] }) {
    const scale = image.getAttribute("width") / (crop[2] - crop[0]);
    const view = ([left, bottom, right, top]) => ({ viewBox: `${left} ${-top} ${right - left} ${top - bottom}`, width: right - left, height: top - bottom });
    const picture = () => svg("image", { href: image.src, x: crop[0], y: -crop[3], width: crop[2] - crop[0], height: crop[3] - crop[1] });
    const cut = (box, shift = 0) => svg("svg", { ...view(box), x: box[0] + shift, y: -box[3], style: "mix-blend-mode: darken" }, picture());
    const pad = (box) => box.map((edge, i) => edge + (i < 2 ? -MARGIN : MARGIN));
    const tile = (kind, box, ...cuts) => svg(kind, { ...view(box), width: view(box).width * scale, height: view(box).height * scale }, cuts);

    const tiles = rows(panels).flatMap((row) => columns(row).map((column, i, [first]) => {
      const own = pad(extent(column)).with(0, i ? extent(column)[0] - MARGIN : crop[0]);
      const lenders = first.filter((lender) => i && !lender.bare && column.some((panel) => leans(panel, lender)));
      const shift = column[0].frame[0] - first[0].frame[0];
      const axes = lenders.flatMap(({ frame, whole }) => [ // its ticks, and its label, which may be longer
        [crop[0], frame[1] - 3 * MARGIN, frame[0] - MARGIN, frame[3] + 3 * MARGIN], [crop[0], own[1], Math.min(whole[0] + 7 * MARGIN, frame[0] - 7 * MARGIN), own[3]]]);
      return tile("svg", own.with(0, axes.length ? crop[0] + shift : own[0]), cut(own), ...axes.map((box) => cut(box, shift)));
    }));
    if (tiles.length <= rows(panels).length) return [];
    const [, bottom, right, top] = extent(panels);
    const around = (keep) => notes.filter((box) => box[2] > box[0] && keep(box)).map(pad).map((box) => tile("svg.note", box, cut(box)));
    const named = image.closest("figure").querySelectorAll(":scope > span[id]"); // as in "Figs 6B and 6C"
    if (named.length === tiles.length) named.forEach(({ id }, i) => (tiles[i].dataset.for = id));
    return [...around((box) => box[3] > top), ...tiles, ...around((box) => box[1] < bottom || box[2] > right)];
  }

  for (const image of document.querySelectorAll("figure > a[data-layout] > img")) {
    const [link, wide] = [image.parentElement, image.getAttribute("width") > PHONE];
    const tiles = wide ? stack(image, JSON.parse(link.dataset.layout)) : [];
    if (tiles.length) link.append(html("span.stack", { role: "img", "aria-label": image.alt }, tiles));
    if (wide) link.dataset.hint = tiles.length ? "Left to right is top to bottom here" : "Zoom, or turn your phone, to see it larger";
  }
});
