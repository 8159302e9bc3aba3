// CodeMirror in place of a block of code. The build bundles this, and only live pages load it.
import { indentLess, indentMore, indentWithTab, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { minimalSetup } from "codemirror";

const pygments = { // its classes, so that the theme colours them
  c1: tags.comment, s2: tags.string, k: tags.keyword, kc: [tags.bool, tags.null], mi: tags.number, o: tags.operator,
  nf: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
};
const colours = syntaxHighlighting(HighlightStyle.define(Object.entries(pygments).map(([name, tag]) => ({ tag, class: name }))));

window.ctsl.editor = (parent, doc, label, changed, submit) => {
  const run = ["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run: () => (submit(), true) }));
  const view = new EditorView({ parent, doc, extensions: [
    Prec.high(keymap.of([...run, indentWithTab])), minimalSetup, lineNumbers(), pythonLanguage, colours, indentUnit.of("    "),
    EditorView.contentAttributes.of({ "aria-label": `${label}. Tab indents; to leave, press Escape and then Tab.`, tabindex: 0 }),
    EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
  ] });
  return {
    get source() { return view.state.doc.toString(); },
    set source(insert) { view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: isolateHistory.of("full") }); },
    indent(deeper) {
      (deeper ? indentMore : indentLess)(view);
      view.focus();
    },
    select(number) {
      const { from, to, text } = view.state.doc.line(Math.min(number, view.state.doc.lines));
      const anchor = to - text.trimStart().length;
      view.focus();
      view.dispatch({ selection: { anchor, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    },
  };
};
