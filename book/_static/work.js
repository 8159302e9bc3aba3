// The reader's work on one chapter, as this browser keeps it. The cells, the download and "Your
// progress" all read it from here, so they cannot disagree.
//
//   ctsl-work:<page>:edit:<cell's id>    {source, built}: the edit, and the cell that it began from
//   ctsl-work:<page>:spare:<cell's id>   the code that Undo brings back
//   ctsl-work:<page>:pass:<exercise>     {answer, above, revision}: all the code that passed
{
  const unsaved = new Map(); // what the browser has refused to store lasts as long as the page

  function fromStorage(read, otherwise) {
    try {
      return read(localStorage);
    } catch {
      return otherwise; // storage is forbidden, or full
    }
  }

  const keys = () => fromStorage(Object.keys, []);
  const text = (key) => fromStorage((storage) => storage.getItem(key), null);
  const get = (key) => (unsaved.has(key) ? unsaved.get(key) : JSON.parse(text(key)));

  // Returns whether the value will outlast the page.
  function set(key, value) {
    const isKept = fromStorage((storage) => {
      if (value === null) storage.removeItem(key);
      else storage.setItem(key, JSON.stringify(value));
      return true;
    }, false);
    if (isKept) unsaved.delete(key);
    else unsaved.set(key, value);
    return isKept;
  }

  const exerciseIn = (source) => /check\("([\w.]+)"/.exec(source)?.[1];

  // The share of their words that two pieces of code have in common.
  function likeness(one, other) {
    const [these, those] = [one, other].map((code) => new Set(code.match(/\w+/g)));
    return (2 * [...these].filter((word) => those.has(word)).length) / (these.size + those.size);
  }

  // How a stray edit finds its cell, from the surest way to the least sure.
  const MATCHES = [
    (built, cell) => built === cell.source,
    (built, cell) => cell.exercise && cell.exercise === exerciseIn(built),
    (built, cell) => !cell.exercise && likeness(built, cell.source) > 0.75,
  ];

  class Work {
    // The script holds what the build says of the chapter's live cells.
    constructor(script) {
      const { page, cells } = JSON.parse(script.textContent);
      this.cells = cells;
      this.page = new URL(page, location).pathname.replace(/\.html$/, "");
      this.adoptStrays();
      this.adoptFormat3();
    }

    key(kind, name) {
      return `ctsl-work:${this.page}:${kind}:${name}`;
    }

    // The reader's version of a cell, or null.
    edit(cell) {
      const source = get(this.key("edit", cell.id))?.source ?? null;
      return source === cell.source ? null : source;
    }

    // Returns whether the browser has kept it.
    setEdit(cell, source, built = cell.source) {
      return set(this.key("edit", cell.id), source === cell.source ? null : { source, built });
    }

    // Whether the book has changed a cell since the reader edited it.
    isRewritten(cell) {
      return this.edit(cell) !== null && get(this.key("edit", cell.id)).built !== cell.source;
    }

    spare(cell) {
      return get(this.key("spare", cell.id));
    }

    setSpare(cell, source) {
      set(this.key("spare", cell.id), source);
    }

    // All that decides whether an exercise passes, here and in the download.
    attempt(cell, edit = (each) => this.edit(each)) {
      const above = this.cells.slice(0, this.cells.indexOf(cell)).map(edit);
      const edits = above.filter((source) => source !== null);
      return { answer: edit(cell), above: edits, revision: cell.revision };
    }

    pass(cell) {
      return get(this.key("pass", cell.exercise));
    }

    // A failure cancels the pass of the very same code, and of no other.
    judge(cell, attempt, hasPassed) {
      const key = this.key("pass", cell.exercise);
      if (hasPassed) set(key, attempt);
      else if (JSON.stringify(get(key)) === JSON.stringify(attempt)) set(key, false);
    }

    // "passed" is said only of the code that is here now, which is what the download holds.
    state(cell) {
      const [now, then] = [this.attempt(cell), this.pass(cell)];
      if (!then) return now.answer === null ? "untouched" : "started";
      if (then.answer !== now.answer) return "replaced";
      return JSON.stringify(then) === JSON.stringify(now) ? "passed" : "unchecked";
    }

    // Format 3 kept an edit under the text of its cell, and the address with or without ".html".
    keptByText(kind) {
      return ["", ".html"].flatMap((ending) => {
        const prefix = `ctsl-${kind}:${this.page}${ending}:`;
        return keys()
          .filter((key) => key.startsWith(prefix))
          .map((key) => ({ key, built: key.slice(prefix.length), source: text(key) }));
      });
    }

    // The edits that belong to no cell of the chapter as it is now.
    strays() {
      const own = this.cells.map((cell) => this.key("edit", cell.id));
      const byId = keys()
        .filter((key) => key.startsWith(this.key("edit", "")) && !own.includes(key))
        .map((key) => ({ key, ...get(key) }));
      return [...byId, ...this.keptByText("live")];
    }

    adoptStrays() {
      const free = (has) => this.cells.filter((cell) => has(cell) === null);
      const heir = (built, cells, matches) =>
        cells
          .filter((cell) => matches(built, cell))
          .sort((a, b) => likeness(built, b.source) - likeness(built, a.source))[0];
      for (const matches of MATCHES) {
        for (const { key, built, source } of this.strays()) {
          const cell = heir(built, free((each) => this.edit(each)), matches);
          if (cell && this.setEdit(cell, source, built)) set(key, null);
        }
        for (const { key, built, source } of this.keptByText("undo")) {
          const cell = heir(built, free((each) => this.spare(each)), matches);
          if (cell && set(this.key("spare", cell.id), source)) set(key, null);
        }
      }
    }

    // Format 3 kept only the answer that passed. So that pass holds if nothing is edited above it
    // but answers that passed too.
    adoptFormat3() {
      const passed = (cell) => (cell.exercise && text(`ctsl-exercise:${cell.exercise}`)) || null;
      for (const cell of this.cells.filter((each) => passed(each) && this.pass(each) === null)) {
        this.judge(cell, this.attempt(cell, passed), true);
      }
    }
  }

  const opened = new Map();
  window.ctsl ??= {};

  // The work that a script of the build's describes: by default, that of this page's chapter.
  window.ctsl.work = (script = document.querySelector("script.live-cells")) => {
    if (script && !opened.has(script)) opened.set(script, new Work(script));
    return opened.get(script);
  };
}
