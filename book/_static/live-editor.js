// Make a block of code editable: a plain, transparent textarea lies over the coloured text.
(window.ctsl ??= {}).editor = (pre, label, changed, submit) => {
  const { html } = ctsl;
  const keywords = "and|as|assert|break|class|continue|def|del|elif|else|except|finally|for|from|if|import|in|is|lambda|not|or|pass|raise|return|try|while|with|yield";
  const tokens = { // by Pygments' classes, so that the theme colours them
    c1: /#.*/,
    s2: /"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/,
    k: RegExp(`\\b(?:${keywords})\\b`),
    kc: /\b(?:None|True|False)\b/,
    mi: /\b\d[\d_.]*(?:e-?\d+)?/,
    nf: /(?<=\b(?:def|class) )\w+/,
    n: /\w+/,
    o: /[-+*/%@=<>!.]+/,
  };
  const pattern = RegExp(Object.values(tokens).map((token) => `(${token.source})`).join("|") + "|[^]", "g");
  const colour = ([text, ...groups]) => {
    const kind = Object.keys(tokens)[groups.findIndex(Boolean)];
    return kind ? html(`span.${kind}`, {}, text) : text;
  };

  const original = pre.textContent.trimEnd();
  const built = [...pre.childNodes];
  const area = html("textarea", {
    "aria-label": label, spellcheck: false, autocapitalize: "off", autocorrect: "off", autocomplete: "off",
  });
  area.value = original;
  const stack = html("div", {});
  pre.replaceWith(html("div.live-editor", {}, stack));
  pre.setAttribute("aria-hidden", true);
  stack.append(pre, area);

  function draw() {
    pre.replaceChildren();
    for (const part of area.value === original ? built : [...`${area.value}\n`.matchAll(pattern)].map(colour)) pre.append(part);
    area.scrollTo(0, 0);
  }

  // Unlike setting the value, this keeps the browser's undo history.
  const type = (text) => document.execCommand("insertText", false, text);
  const lineStart = () => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

  function newLine() {
    const line = area.value.slice(lineStart(), area.selectionStart);
    type(`\n${line.match(/^ */)[0]}${/^[^#]*:\s*(#.*)?$/.test(line) ? "    " : ""}`);
  }

  function indent(deeper) {
    const from = lineStart();
    const selected = area.selectionStart < area.selectionEnd;
    area.setSelectionRange(from, `${area.value}\n`.indexOf("\n", area.selectionEnd - selected));
    const lines = area.value.slice(from, area.selectionEnd);
    type(deeper ? lines.replace(/^/gm, "    ") : lines.replace(/^ {1,4}/gm, ""));
    if (selected) area.selectionStart = from;
  }

  area.oninput = () => {
    draw();
    changed();
  };
  area.onkeydown = (event) => { // Tab is left alone, so that it always leads out
    if (event.isComposing || event.altKey) return;
    const control = event.ctrlKey || event.metaKey;
    if (event.key === "Enter") (control || event.shiftKey ? submit : newLine)();
    else if (control && ["[", "]"].includes(event.key)) indent(event.key === "]");
    else return;
    event.preventDefault();
  };

  return {
    original,
    get source() { return area.value; },
    set source(text) {
      area.value = text;
      draw();
    },
    select(line) {
      for (let fold = area; (fold = fold.parentElement.closest("details")); ) fold.open = true;
      const lines = area.value.split("\n");
      const end = lines.slice(0, line).join("\n").length;
      area.focus();
      area.setSelectionRange(end - (lines[line - 1] ?? "").trimStart().length, end);
    },
  };
};
