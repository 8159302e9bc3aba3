// Live cells: the editor and its buttons. work.js keeps the edits, and python.js runs them.
{
  const isFromFile = location.protocol === "file:";
  const SERVE = "Python cannot start from a file. To run cells, open the book with “make serve”.";
  const MARKS = {
    passed: "✓ Passed",
    replaced: "An earlier answer passed",
    unchecked: "Passed before the code above changed",
  };
  const cells = [];

  class Cell {
    // `built` is what the build says of the cell.
    constructor(element, built) {
      const { html } = ctsl;
      cells.push(this);
      const label = `Live cell ${cells.length}`;
      this.element = element;
      this.built = built;
      this.source = built.source;
      this.known = null; // the edit that this tab last saw in the store
      this.shownFor = this.inputs((cell) => cell.built.source);
      this.output = new ctsl.Output(cells, this);
      this.paper = element.querySelector(".cell_input pre"); // which is what gets printed

      const holder = html("div.live-editor", {});
      this.paper.after(holder);
      const changed = () => this.save();
      this.editor = ctsl.editor(holder, this.source, `${label}, Python`, changed, () => this.run());
      element.editor = this.editor;
      holder.addEventListener("focusin", () => this.sync());

      const input = element.querySelector(".cell_input");
      const outdated = "Out of date: the code has changed since this result. Press Run.";
      input.append(this.controls(label));
      input.after(html("p.live-outdated.no-search", {}, outdated));
      element.append(this.output.element);
      this.end("");
      this.sync(
        ctsl.work().isRewritten(built)
          ? "Your edit is kept, but the book has changed this cell. Reset gives the new version."
          : "Your edit, kept from last time.",
      );
    }

    controls(label) {
      const { html, button, python } = ctsl;
      const work = ctsl.work();
      // These take each other's place, so the second half of a double click is ignored.
      const once = (text, act) => button(text, ({ detail }) => detail > 1 || act());
      const indent = (sign, ariaLabel, deeper) =>
        Object.assign(button(sign, () => this.editor.indent(deeper)), {
          className: "live-indent",
          ariaLabel,
        });
      this.buttons = {
        run: button("Run", () => this.run()),
        stop: button("Stop", () => python.stop("Stopped.")),
        back: once("Bring it back", () => this.replace(work.pass(this.built).answer)),
        undo: once("Undo", () => this.replace(work.spare(this.built))),
        reset: once("Reset", () => this.reset()),
      };
      this.progress = html("progress", { "aria-label": "Loading Python" });
      this.status = html("span", { role: "status" });
      this.mark = html("b.live-passed", {});
      const { run, stop, back, undo, reset } = this.buttons;
      return html(
        "div.live-controls.no-search",
        { role: "group", "aria-label": label },
        [run, stop, indent("⇤", "Unindent", false), indent("⇥", "Indent", true)],
        [this.progress, this.status, this.mark],
        [back, undo, reset], // far from Stop
      );
    }

    get edited() {
      return this.source !== this.built.source;
    }

    get isBusy() {
      return ctsl.python.queue.includes(this);
    }

    // All the code that this cell's result depends on.
    inputs(read = (cell) => cell.source) {
      return cells.slice(0, cells.indexOf(this) + 1).map(read);
    }

    say(text) {
      if (this.status.textContent !== text) this.status.textContent = text;
    }

    reveal(line) {
      for (let part = this.paper; part; part = part.parentElement) {
        if (part.matches("details")) part.open = true;
      }
      this.editor.select(line);
    }

    // Editing

    // Take over what another tab, or an earlier visit, has stored.
    sync(news = "Changed in another tab.") {
      const stored = ctsl.work().edit(this.built);
      if (stored === this.known) return;
      this.known = stored;
      this.editor.source = stored ?? this.built.source;
      this.say(news);
    }

    save() {
      const work = ctsl.work();
      const stored = work.edit(this.built);
      const isOverwriting = stored !== null && stored !== this.known; // its news has not come yet
      this.source = this.editor.source;
      this.paper.textContent = this.source;
      if (isOverwriting) work.setSpare(this.built, stored);
      const isKept = stored === this.source || work.setEdit(this.built, this.source);
      this.known = work.edit(this.built);
      let news = this.edited ? "Edited." : "";
      if (!isKept) news = "This browser cannot keep your edit. Download the notebook to save it.";
      if (isOverwriting) news = "Another tab had a different edit. Undo brings it back.";
      if (!this.isBusy) this.end(news);
      for (const cell of cells) cell.refresh();
    }

    // Put other code in the cell, so that Undo brings back what it had.
    replace(source) {
      const work = ctsl.work();
      if (this.edited || source === work.spare(this.built)) {
        work.setSpare(this.built, this.edited ? this.source : null);
      }
      this.editor.source = source ?? this.built.source;
      this.buttons.run.focus();
    }

    reset() {
      const { python } = ctsl;
      const mayBeDamaged = this.failed && !python.queue.length; // by what the error left behind
      if (mayBeDamaged || this.isBusy) python.stop("Stopped.");
      this.element.classList.remove("live-ran");
      this.output.clear();
      this.shownFor = this.inputs((cell) => cell.built.source);
      this.replace(this.built.source);
    }

    refresh() {
      const hasResult = this.element.matches(".live-ran, .tag_draws, :has(> .cell_output)");
      const hasChanged = this.inputs().some((source, i) => source !== this.shownFor[i]);
      this.element.classList.toggle("live-stale", hasResult && hasChanged);
      this.state = this.built.exercise ? ctsl.work().state(this.built) : null;
      const mark = MARKS[this.state] ?? "";
      if (this.mark.textContent !== mark) this.mark.textContent = mark;
      this.buttons.back.hidden = this.state !== "replaced";
    }

    // Running

    run() {
      if (isFromFile) this.say(SERVE);
      else ctsl.python.run(this);
    }

    begin(text) {
      this.outcome = "Done.";
      this.failed = false;
      this.reached = null; // the cell that Python is running on the way to this one
      this.element.classList.add("live-ran");
      this.element.classList.remove("live-stale");
      this.output.clear();
      this.output.element.ariaBusy = true;
      this.buttons.stop.hidden = false;
      this.buttons.reset.hidden = false;
      this.say(text);
    }

    request() {
      for (const cell of cells) cell.sync(); // so that what passes is what the download holds
      this.shownFor = this.inputs();
      this.attempts = cells.map(({ built }) => ctsl.work().attempt(built));
      return {
        cells: cells.map(({ built, source }) => ({ ...built, built: built.source, source })),
        run: cells.indexOf(this),
        game: ctsl.memory("game", "localStorage").load(),
      };
    }

    end(text = this.outcome) {
      const { run, stop, undo, reset } = this.buttons;
      if (document.activeElement === stop) run.focus();
      stop.hidden = true;
      this.progress.hidden = true;
      reset.hidden = !this.edited && !this.element.matches(".live-ran");
      undo.hidden = ctsl.work().spare(this.built) === null;
      this.output.element.ariaBusy = false;
      this.say(text);
      this.refresh();
    }

    // Exercises may be done in any order, so a pass has the ones below it checked again.
    done() {
      if (this.state !== "passed") return;
      for (const cell of cells.slice(cells.indexOf(this) + 1)) {
        if (cell.state === "unchecked") cell.run();
      }
    }

    stopped() {
      if (this.reached) this.output.stopped(this.reached);
    }

    // The messages of the runner and the worker

    loading({ share }) {
      this.progress.hidden = false;
      if (share < 1) this.progress.value = share;
      else this.progress.removeAttribute("value"); // starting takes an unknown time
      this.say(share < 1 ? "Loading Python…" : "Starting Python…");
    }

    running({ cell }) {
      this.reached = cells[cell];
      this.progress.hidden = true;
      this.say(this.reached === this ? "Running…" : `Running ${this.reached.built.name} first…`);
    }

    working({ text }) {
      if (this.reached === this) this.say(text);
    }

    summary({ text }) {
      this.outcome = text;
    }

    text(message) {
      this.output.text(message);
    }

    chart(message) {
      this.output.chart(message);
    }

    check(message) {
      const { built } = this.reached;
      if (this.reached === this) this.output.check(message);
      if (message.name !== built.exercise) return;
      const attempt = this.attempts[cells.indexOf(this.reached)];
      ctsl.work().judge(built, attempt, message.status === "passed");
      this.reached.refresh();
    }

    error(message) {
      this.output.error(message);
      this.outcome = "Ended with an error.";
      this.failed = true;
    }
  }

  function help(versions) {
    const { html } = ctsl;
    const about =
      "You can edit and run any cell that has a Run button. It first runs the live cells above " +
      `it, but for those that only show a result, so start anywhere. ${versions} load into this ` +
      "page on the first Run. Your edits stay in this browser, and “Download notebook” carries " +
      "them.";
    const keys =
      " Shift+Enter runs a cell. Tab indents, so to leave a cell press Escape and then Tab.";
    const words = isFromFile ? SERVE : [about, html("span.live-keys", {}, keys)];
    return html("p.live-help.no-search", {}, words);
  }

  function strays() {
    const { html } = ctsl;
    const blocks = ctsl.work().strays().map(({ source }) => html("pre", { tabindex: 0 }, source));
    const summary = html("summary", {}, "Your edits to cells that the book no longer has");
    const box = html("details.live-help.no-search", { open: "" }, summary, blocks);
    return blocks.length ? [box] : [];
  }

  function start(versions) {
    const live = ".cell:is(.tag_live, .tag_parameters):not(.tag_solution):has(.cell_input)";
    document.querySelectorAll(live).forEach((element, i) => new Cell(element, ctsl.work().cells[i]));
    for (const event of ["storage", "pageshow"]) {
      addEventListener(event, () => {
        for (const cell of cells) cell.sync();
        for (const cell of cells) cell.refresh();
      });
    }
    cells[0].element.before(help(versions), ...strays());
  }

  document.addEventListener("DOMContentLoaded", () => {
    const runtime = document.querySelector("div#live[data-editor]")?.dataset;
    if (!runtime) return;
    const editor = ctsl.html("script", { src: new URL(runtime.editor, ctsl.python.folder) });
    editor.onload = () => start(runtime.versions);
    document.head.append(editor);
  });
}
