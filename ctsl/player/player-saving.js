// A game as a CSV table, and the two ways to get that out of the page.
(window.ctsl ??= {}).saving = {
  table(game) {
    const { task, presses, run, seen } = game;
    const rows = new ctsl.Rules(task, presses).rows.map((row, press) => (
      { run: ctsl.saving.inert(run), ...row, press, ...task.columns, seen_before: Number(seen) }));
    const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
    const cell = (value) => (typeof value === "string" ? quoted(value) : value);
    const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
    return lines.map((cells) => `${cells.map(cell).join()}\n`).join("");
  },

  // The same as `inert` in ctsl.running.page, for a name that Python never sees.
  inert(name) {
    return /^([\s=+\-@#<]|(n\/?a|nan|null|none)$)/i.test(name) ? ` ${name}` : name;
  },

  // Start the download. No page can tell whether that worked, so this returns the table to copy.
  download(game) {
    const { html } = ctsl;
    const text = ctsl.saving.table(game);
    const name = `presses-${game.run.replace(/[^\p{L}\p{N}()-]+/gu, "_").slice(0, 60)}.csv`;
    const file = new Blob([`\ufeff${text}`], { type: "text/csv" }); // the mark is for Excel
    html("a", { href: URL.createObjectURL(file), download: name }).click();
    return html("div.copy", {},
      html("p", { role: "status" },
        `Look for ${name} among your downloads. If it is not there, copy this table instead.`),
      ctsl.saving.box(text, "The table of presses", "Copy the table"));
  },

  // Some text with a button that copies it.
  box(text, label, action) {
    const box = ctsl.html("textarea.code", { readonly: "", rows: 3, "aria-label": label }, text);
    box.onfocus = () => box.select();
    const copy = ctsl.button(action, () => {
      box.select();
      const copied = document.execCommand("copy"); // which works over plain HTTP too
      copy.textContent = copied ? "Copied" : "Now copy it";
    });
    return [box, ctsl.html("div.options", {}, copy)];
  },
};
