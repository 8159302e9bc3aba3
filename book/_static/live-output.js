// What a live cell shows below itself. Whatever Python sends is shown as text.
window.ctsl ??= {};

window.ctsl.Output = class {
  // `cells` are the page's live cells, and `own` is the one whose output this is.
  constructor(cells, own) {
    this.cells = cells;
    this.own = own;
    this.element = ctsl.html("div.live-output.no-search", { "aria-live": "polite" });
  }

  clear() {
    this.element.replaceChildren();
  }

  text({ text }) {
    if (!this.element.lastChild?.matches("pre")) {
      this.element.append(ctsl.html("pre", { tabindex: 0 }));
    }
    this.element.lastChild.append(text);
  }

  check({ status, text, frames }) {
    const verdict = ctsl.html("div.live-check", { "data-status": status }, text);
    verdict.append(...this.places(frames));
    this.element.append(verdict);
  }

  chart({ title, panels, finding }) {
    const { html } = ctsl;
    const line = ({ label, y }) => `${label}: ${y.map((value) => value.toFixed(1)).join(", ")}.`;
    const describe = ({ x, y, series }) =>
      [`${y.label}.`, `${x.label}.`, ...series.filter(({ label }) => label).map(line)].join(" ");
    const charts = panels.map((panel) => ctsl.chart(panel, [], describe(panel)));
    const caption = html("p", {}, html("b", {}, `${title}. `), finding);
    this.element.append(html("div.widget-live", {}, html("div.columns", {}, charts), caption));
  }

  error({ text, frames, cell }) {
    const { html } = ctsl;
    const failed = this.cells[cell];
    const box = html("div.live-error", {}, html("p", {}, text.trim()), this.places(frames));
    if (failed !== this.own) {
      box.prepend(html("div", {}, "This cell did not run, because ", this.link(failed), " failed."));
    }
    this.element.append(box);
  }

  // The loop may be in the cell that was running, or in anything above that it calls.
  stopped(running) {
    const { html } = ctsl;
    const suspects = this.cells.slice(0, this.cells.indexOf(running)).filter((it) => it.edited);
    if (running === this.own && !suspects.length) return;
    const box = html("div.live-error", {}, "Python was still running ", this.link(running), ".");
    if (suspects.length) {
      const links = suspects.flatMap((cell) => [", ", this.link(cell)]).slice(1);
      box.append(" Above that, you have edited ", ...links, ".");
    }
    this.element.append(box);
  }

  places(frames) {
    const { html } = ctsl;
    const place = ({ cell, line, code, changed }) =>
      html(
        "li",
        {},
        this.link(this.cells[cell], line),
        changed ? ", which you changed: " : ": ",
        html("code", {}, code),
      );
    return frames.length ? [html("ul.live-places", {}, frames.map(place))] : [];
  }

  link(cell, line) {
    const name = cell === this.own ? "this cell" : cell.built.name;
    const link = ctsl.button(line ? `Line ${line} of ${name}` : name, () => cell.reveal(line ?? 1));
    link.className = "live-link";
    return link;
  }
};
