// Live cells. The build marks a page that has them (book/_tools/live.py), and Python runs in a worker.
{
  const folder = new URL("../_live/", document.currentScript.src);
  const fromFile = location.protocol === "file:";
  const serve = "Python cannot start from a file. To run cells, open the book with “make serve”.";
  const cells = [];
  const queue = []; // the cell that is running, then those that wait for it
  let worker, page;

  function request(cell) {
    if (fromFile) return cell.say(serve);
    if (queue.includes(cell)) return;
    cell.begin("Waiting for another cell…");
    if (queue.push(cell) === 1) next();
  }

  function next() {
    const [cell] = queue;
    if (!cell) return;
    cell.say(worker ? "Running…" : "Loading Python…");
    worker ??= Object.assign(new Worker(new URL("worker.js", folder), { type: "module" }), {
      onmessage: ({ data }) => receive(JSON.parse(data)),
      onerror: () => receive({ kind: "failed", text: "its script did not load" }),
    });
    cell.shownFor = cell.inputs();
    worker.postMessage(JSON.stringify({
      imports: page.imports, elsewhere: page.elsewhere.split(" "), game: ctsl.memory("game", "localStorage").load(),
      cells: cells.map(({ source, shows }) => ({ source, shows })), run: cells.indexOf(cell), parameters: cell.is("parameters"),
    }));
  }

  function stop(reason) {
    if (worker) worker.onmessage = null; // some may be on their way
    worker?.terminate();
    worker = null;
    for (const cell of queue.splice(0)) cell.end(reason);
  }

  function receive(message) {
    if (message.kind === "failed") return stop(`Python stopped, or could not load (${message.text.slice(0, 200)}). Run tries again.`);
    if (message.kind !== "done") return queue[0]?.[message.kind](message);
    queue.shift().end();
    next();
  }

  class Cell {
    constructor(element) {
      const { html, button, work } = ctsl;
      const name = `Live cell ${cells.push(this)}`;
      [this.element, this.paper] = [element, element.querySelector(".cell_input pre")]; // which is what gets printed
      this.original = this.source = this.paper.textContent.trimEnd();
      this.shownFor = this.inputs("original");
      this.key = `ctsl-live:${location.pathname}:${this.original}`;
      this.exercise = this.is("answer") && work.exercise(this.original) && `ctsl-exercise:${work.exercise(this.original)}`;
      this.known = null; // what this tab last saw in the store
      const holder = html("div.live-editor", {});
      this.paper.after(holder);
      this.editor = element.editor = ctsl.editor(holder, this.original, `${name}, Python`, () => this.save(), () => request(this));
      this.run = button("Run", () => request(this));
      this.stop = button("Stop", () => stop("Stopped."));
      // These two take each other's place, so the second half of a double click is ignored.
      this.reset = button("Reset", ({ detail }) => detail > 1 || this.restore());
      this.undo = button("Undo", ({ detail }) => detail > 1 || this.bringBack());
      this.progress = html("progress", { "aria-label": "Loading Python" });
      this.status = html("span", { role: "status" });
      this.passed = html("b.live-passed", {});
      this.output = html("div.live-output.no-search", { "aria-live": "polite" });
      const indents = ["⇤", "⇥"].map((sign, deeper) =>
        Object.assign(button(sign, () => this.editor.indent(deeper)), { className: "live-indent", ariaLabel: deeper ? "Indent" : "Unindent" }));
      element.querySelector(".cell_input").append(html("div.live-controls.no-search", { role: "group", "aria-label": name },
        this.run, this.stop, indents, this.progress, this.status, this.passed, this.undo, this.reset)); // far from Stop
      element.querySelector(".cell_input").after(html("p.live-outdated.no-search", {}, "Out of date: the code has changed since this result. Press Run."));
      element.append(this.output);
      holder.addEventListener("focusin", () => this.sync());
      this.end("");
      this.sync("Your edit, kept from last time.");
    }

    is(tag) { return this.element.matches(`.tag_${tag}`); }

    get edited() { return this.source !== this.original; }

    // The cells below skip it, unless an edit may have made it do more than show a result.
    get shows() { return this.is("shows") && !this.edited; }

    get spare() { return ctsl.work.get(this.key.replace("live", "undo")) ?? this.unsaved ?? null; }

    set spare(text) { ctsl.work.set(this.key.replace("live", "undo"), (this.unsaved = text)); }

    // All the code that this cell's result depends on.
    inputs(which = "source") {
      return cells.slice(0, cells.indexOf(this) + 1).map((cell) => cell[which]);
    }

    say(text) {
      if (this.status.textContent !== text) this.status.textContent = text;
    }

    // Take over what another tab, or an earlier visit, has stored.
    sync(news = "Changed in another tab.") {
      const stored = ctsl.work.get(this.key);
      if (stored === this.known) return;
      this.known = stored;
      this.editor.source = stored ?? this.original;
      this.say(news);
    }

    save() {
      const { work } = ctsl;
      const theirs = work.get(this.key) !== this.known && work.get(this.key); // news of it has not come yet
      this.paper.textContent = this.source = this.editor.source;
      if (theirs) this.spare = theirs;
      const kept = work.set(this.key, this.edited ? this.source : null);
      this.known = work.get(this.key);
      work.edits.set(this.original, this.edited ? this.source : null);
      if (this.exercise && !work.get(this.exercise)) work.set(this.exercise, this.edited ? "" : null);
      if (!queue.includes(this)) this.end(theirs ? "Another tab had a different edit. Undo brings it back."
        : !kept ? "This browser cannot keep your edit. Download the notebook to save it." : this.edited ? "Edited." : "");
      cells.forEach((cell) => cell.refresh());
    }

    restore() {
      if (worker && !queue.length && this.failed) stop(); // whatever the error left behind goes too
      if (queue.includes(this)) stop("Stopped.");
      if (this.edited) this.spare = this.source;
      this.element.classList.remove("live-ran");
      this.output.replaceChildren();
      this.shownFor = this.inputs("original");
      this.editor.source = this.original;
      this.run.focus();
    }

    // Exchange the code for what Reset or another tab took away, so that this can be undone too.
    bringBack() {
      const [spare, source] = [this.spare, this.edited ? this.source : null];
      [this.spare, this.editor.source] = [source, spare];
      this.run.focus();
    }

    refresh() {
      const hasResult = this.element.matches(".live-ran, .tag_draws, :has(> .cell_output)");
      this.element.classList.toggle("live-stale", hasResult && this.inputs().some((source, i) => source !== this.shownFor[i]));
      const passed = this.exercise && ctsl.work.get(this.exercise);
      const text = !passed ? "" : passed === this.source ? "✓ Passed" : "An earlier answer passed";
      if (this.passed.textContent !== text) this.passed.textContent = text;
    }

    begin(text) {
      [this.outcome, this.failed] = ["Done.", false];
      this.element.classList.add("live-ran");
      this.element.classList.remove("live-stale");
      this.output.replaceChildren();
      this.output.ariaBusy = true;
      this.stop.hidden = this.reset.hidden = false;
      this.say(text);
    }

    end(text = this.outcome) {
      if (document.activeElement === this.stop) this.run.focus();
      this.stop.hidden = this.progress.hidden = true;
      this.reset.hidden = !this.edited && !this.element.matches(".live-ran");
      this.undo.hidden = this.spare === null;
      this.output.ariaBusy = false;
      this.say(text);
      this.refresh();
    }

    // The messages of live_runner.py and the worker. Whatever they carry is shown as text.

    loading({ share }) {
      this.progress.hidden = false;
      if (share < 1) this.progress.value = share;
      else this.progress.removeAttribute("value"); // starting takes an unknown time
      this.say(share < 1 ? "Loading Python…" : "Starting Python…");
    }

    running({ cell }) {
      this.progress.hidden = true;
      this.say(cells[cell] === this ? "Running…" : "Running the cells above…");
    }

    working({ text }) { this.say(text); }

    summary({ text }) { this.outcome = text; }

    text({ text }) {
      if (!this.output.lastChild?.matches("pre")) this.output.append(ctsl.html("pre", { tabindex: 0 }));
      this.output.lastChild.append(text);
    }

    check({ name, status, text, frames }) {
      this.output.append(ctsl.html("div.live-check", { "data-status": status }, text, this.places(frames)));
      const [key, source] = [`ctsl-exercise:${name}`, this.shownFor.at(-1)];
      if (key === this.exercise && status === "passed") ctsl.work.set(key, source);
      else if (key === this.exercise && ctsl.work.get(key) === source) ctsl.work.set(key, "");
    }

    chart({ title, panels, finding }) {
      const { html } = ctsl;
      const describe = ({ x, y, series }) => `${y.label}. ${x.label}. ` + series.filter((s) => s.label)
        .map((s) => `${s.label}: ${s.y.map((value) => value.toFixed(1)).join(", ")}.`).join(" ");
      const charts = panels.map((panel) => ctsl.chart(panel, [], describe(panel)));
      this.output.append(html("div.widget-live", {}, html("div.columns", {}, charts), html("p", {}, html("b", {}, `${title}. `), finding)));
    }

    error({ text, frames }) {
      this.output.append(ctsl.html("div.live-error", {}, ctsl.html("p", {}, text.trim()), this.places(frames)));
      [this.outcome, this.failed] = ["Ended with an error.", true];
    }

    places(frames) {
      const { html, button } = ctsl;
      const show = (cell, line) => {
        for (let fold = cell.element; (fold = fold.parentElement.closest("details")); ) fold.open = true;
        cell.element.querySelector("details")?.setAttribute("open", "");
        cell.editor.select(line);
      };
      return frames.length ? html("ul.live-places", {}, frames.map(({ cell, line, code }) => html("li", {},
        button(`Line ${line} of ${cells[cell] === this ? "this cell" : "a cell above"}`, () => show(cells[cell], line)),
        html("code", {}, code)))) : [];
    }
  }

  // Edits to cells that the book has since rewritten. An answer goes back to its exercise, and the rest are shown.
  function earlierEdits() {
    const { html, work } = ctsl;
    const left = work.kept(location.pathname).filter(([key, built]) => {
      if (cells.some((cell) => cell.key === key)) return false;
      const heir = cells.find((cell) => !cell.edited && cell.exercise === `ctsl-exercise:${work.exercise(built)}`);
      if (heir) heir.editor.source = work.get(key);
      return !(heir?.known && work.set(key, null));
    });
    return left.length ? [html("details.live-help.no-search", { open: "" },
      html("summary", {}, "Your edits to cells that have since been rewritten"),
      left.map(([key]) => html("pre", { tabindex: 0 }, work.get(key))))] : [];
  }

  function start() {
    const { html } = ctsl;
    const live = ".cell:is(.tag_live, .tag_parameters):not(.tag_solution):has(.cell_input)";
    for (const element of document.querySelectorAll(live)) new Cell(element);
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => cells.forEach((cell) => (cell.sync(), cell.refresh())));
    const help = "You can edit and run any cell that has a Run button. It first runs the live cells above it, but for those that only show a result, so start anywhere. " +
      `${page.versions} load into this page on the first Run. Your edits stay in this browser, and “Download notebook” carries them.`;
    const keys = html("span.live-keys", {}, " Shift+Enter runs a cell. Tab indents, so to leave a cell press Escape and then Tab.");
    cells[0]?.element.before(html("p.live-help.no-search", {}, fromFile ? serve : [help, keys]), ...earlierEdits());
  }

  document.addEventListener("DOMContentLoaded", () => {
    page = document.querySelector("div#live[data-imports]")?.dataset;
    if (page) document.head.append(Object.assign(ctsl.html("script", { src: new URL(page.editor, folder) }), { onload: start }));
  });
}
