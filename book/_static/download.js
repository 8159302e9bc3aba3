// "Download notebook" gives the notebook with the reader's edits. It is made here, which also
// lets a browser save it from file://.
addEventListener("DOMContentLoaded", () => {
  const link = document.querySelector("a[data-notebook]");
  if (!link) return;
  const built = Uint8Array.from(atob(link.dataset.notebook), (letter) => letter.charCodeAt(0));
  let offered;

  // The page does not run an edit whose cell has left the book, so the notebook must not either.
  function strayCell({ source }, number) {
    const quoted = source.replace(/^/gm, "    ");
    const text = `Your edit to a cell that the book no longer has:\n\n${quoted}`;
    return { cell_type: "markdown", id: `stray-${number}`, metadata: {}, source: text };
  }

  function withEdits(work) {
    const edited = work.cells.filter((cell) => work.edit(cell) !== null);
    const strays = work.strays();
    if (!edited.length && !strays.length) return built;
    const notebook = JSON.parse(new TextDecoder().decode(built));
    for (const cell of edited) {
      notebook.cells.find(({ id }) => id === cell.id).source = work.edit(cell);
    }
    notebook.cells.push(...strays.map(strayCell));
    return JSON.stringify(notebook, null, 1);
  }

  function renew() {
    const content = ctsl.work() ? withEdits(ctsl.work()) : built;
    if (content === offered) return;
    offered = content;
    const file = new File([content], link.download, { type: "application/x-ipynb+json" });
    link.href = URL.createObjectURL(file);
  }

  // A middle click, a menu and a drag all take the address as it is, and send no click.
  for (const type of ["pointerdown", "focus", "contextmenu", "click"]) {
    link.addEventListener(type, renew);
  }
  renew();
});
