// The reader's work, as this browser keeps it: edits, passed exercises, and the notebook to hand in.
// An edit is kept under "ctsl-live:<page>:<the cell as built>", and an exercise under "ctsl-exercise:<name>".
(window.ctsl ??= {}).work = {
  edits: new Map(), // those of this page, by the cell as built, even if storage is forbidden or full
  get(key) { try { return localStorage.getItem(key); } catch { return null; } },
  set(key, text) {
    try { text === null ? localStorage.removeItem(key) : localStorage.setItem(key, text); return true; } catch { return false; }
  },
  // The edits that are kept for a page, as [key, the cell as built].
  kept(page) {
    let keys = [];
    try { keys = Object.keys(localStorage); } catch { /* none */ }
    const prefix = `ctsl-live:${page}:`;
    return keys.filter((key) => key.startsWith(prefix)).map((key) => [key, key.slice(prefix.length)]);
  },
  exercise: (source) => /check\("([\w.]+)"/.exec(source)?.[1],
};

addEventListener("DOMContentLoaded", () => {
  const { work } = ctsl;
  // The notebook is made here: with the reader's edits, and because from file:// a browser saves no other.
  for (const link of document.querySelectorAll("a[data-notebook]")) link.addEventListener("click", () => {
    const bytes = Uint8Array.from(atob(link.dataset.notebook), (letter) => letter.charCodeAt(0));
    const notebook = JSON.parse(new TextDecoder().decode(bytes));
    const lesson = new URL(link.dataset.lesson, location).pathname;
    let edited = false;
    for (const cell of notebook.cells.filter(({ cell_type }) => cell_type === "code")) {
      const built = [cell.source].flat().join("").trimEnd();
      const edit = work.edits.get(built) ?? work.get(`ctsl-live:${lesson}:${built}`);
      if (edit !== null) [cell.source, edited] = [edit, true];
    }
    link.href = URL.createObjectURL(new Blob([edited ? JSON.stringify(notebook, null, 1) : bytes], { type: "application/x-ipynb+json" }));
  });

  function showProgress() {
    const marks = [...document.querySelectorAll("[data-exercise]")];
    for (const mark of marks) {
      const state = work.get(`ctsl-exercise:${mark.dataset.exercise}`);
      mark.textContent = state ? "✓ passed" : state === "" ? "started" : "";
    }
    const passed = marks.filter(({ textContent }) => textContent.startsWith("✓")).length;
    document.querySelector("#exercises-passed")?.replaceChildren(`You have passed ${passed} of these ${marks.length} exercises.`);
  }
  for (const event of ["pageshow", "storage"]) addEventListener(event, showProgress);
});
