// Live cells. The build marks a page that has them (book/_tools/live.py), and Python runs in a worker.
{
  const workerAddress = new URL("live-worker.mjs", document.currentScript.src);
  const fromFile = location.protocol === "file:";
  const serve = "Python cannot start from a file. To run cells, open the book with “make serve”.";
  const cells = [];
  const queue = []; // the cell that is running, then those that wait for it
  let worker, imports;

  // Storage may be forbidden or full. Edits then last only as long as the page.
  function stored(action) {
    try { return action(localStorage); } catch { return null; }
  }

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
    worker ??= Object.assign(new Worker(workerAddress, { type: "module" }), {
      onmessage: ({ data }) => receive(JSON.parse(data)),
      onerror: () => receive({ kind: "failed", text: "its script did not load" }),
    });
    const upTo = cells.slice(0, cells.indexOf(cell) + 1);
    worker.postMessage(JSON.stringify({ imports, game: ctsl.memory("game", "localStorage").load(), cells: upTo.map(({ editor, answer }) => ({ source: editor.source, answer })) }));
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
      const { html, button } = ctsl;
      const name = `Live cell ${cells.length + 1}`;
      this.element = element;
      this.answer = element.matches(".tag_answer");
      this.editor = ctsl.editor(element.querySelector(".cell_input pre"), `${name}, Python`, () => this.save(), () => request(this));
      this.key = `ctsl-live:${location.pathname}:${this.editor.original}`; // a rewritten cell starts afresh
      this.run = button("Run", () => request(this));
      this.stop = button("Stop", () => stop("Stopped."));
      this.reset = button("Reset", () => this.restore());
      this.progress = html("progress", { "aria-label": "Loading Python" });
      this.status = html("span", { role: "status" });
      this.output = html("div.live-output.no-search", { "aria-live": "polite" });
      const controls = html("div.live-controls.no-search", { role: "group", "aria-label": name },
        this.run, this.stop, this.progress, this.status, this.reset); // far from Stop, as it discards work
      element.querySelector(".cell_input").append(controls);
      element.append(this.output);
      const edit = stored((storage) => storage.getItem(this.key));
      if (edit !== null) this.editor.source = edit;
      this.end(edit === null ? "" : "Your edit, kept from last time.");
    }

    get edited() { return this.editor.source !== this.editor.original; }

    say(text) {
      if (this.status.textContent !== text) this.status.textContent = text;
    }

    save() {
      stored((storage) => (this.edited ? storage.setItem(this.key, this.editor.source) : storage.removeItem(this.key)));
      if (!queue.includes(this)) this.end(this.edited ? "Edited." : "");
    }

    restore() {
      if (queue.includes(this)) stop("Stopped.");
      this.editor.source = this.editor.original;
      this.element.classList.remove("live-ran", "live-drew");
      this.output.replaceChildren();
      this.run.focus();
      this.save();
    }

    begin(text) {
      this.outcome = this.element.matches(".tag_parameters") ? "Live cells below use these values. The figures stay as they were built." : "Done.";
      this.element.classList.add("live-ran");
      this.output.replaceChildren();
      this.output.ariaBusy = true;
      this.stop.hidden = this.reset.hidden = false;
      this.say(text);
    }

    end(text = this.outcome) {
      if (document.activeElement === this.stop) this.run.focus();
      this.stop.hidden = this.progress.hidden = true;
      this.reset.hidden = !this.edited && !this.element.matches(".live-ran");
      this.output.ariaBusy = false;
      this.say(text);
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

    text({ text }) {
      if (!this.output.lastChild?.matches("pre")) this.output.append(ctsl.html("pre", { tabindex: 0 }));
      this.output.lastChild.append(text);
    }

    check({ status, text }) {
      this.output.append(ctsl.html("p.live-check", { "data-status": status }, text));
    }

    chart({ title, panels, finding }) {
      const { html } = ctsl;
      const describe = ({ x, y, series }) => `${y.label}. ${x.label}. ` + series.filter((s) => s.label)
        .map((s) => `${s.label}: ${s.y.map((value) => value.toFixed(1)).join(", ")}.`).join(" ");
      const charts = panels.map((panel) => ctsl.chart(panel, [], describe(panel)));
      this.element.classList.add("live-drew");
      this.output.append(html("div.widget-live", {}, html("div.columns", {}, charts), html("p", {}, html("b", {}, `${title}. `), finding)));
    }

    error({ text, frames }) {
      const { html, button } = ctsl;
      const place = ({ cell, line, code }) => html("li", {},
        button(`Line ${line} of ${cells[cell] === this ? "this cell" : "a cell above"}`, () => cells[cell].editor.select(line)),
        html("code", {}, code));
      this.output.append(html("div.live-error", {}, html("p", {}, text.trim()), html("ul", {}, frames.map(place))));
      this.outcome = "Ended with an error.";
    }
  }

  document.addEventListener("DOMContentLoaded", () => {
    imports = document.querySelector("div#live[data-imports]")?.dataset.imports;
    if (imports === undefined) return;
    const live = ".cell:is(.tag_live, .tag_parameters):not(.tag_solution):has(.cell_input)";
    for (const element of document.querySelectorAll(live)) cells.push(new Cell(element));
    const help = "You can edit and run any cell that has a Run button. It runs the live cells above it first, so start anywhere. " +
      "Python loads into this page on the first Run, and your edits stay in this browser.";
    const keys = ctsl.html("span.live-keys", {}, " Shift+Enter runs a cell, and Ctrl+] and Ctrl+[ indent lines.");
    cells[0]?.element.before(ctsl.html("p.live-help.no-search", {}, fromFile ? serve : [help, keys]));
  });
}
