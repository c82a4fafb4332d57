// <java-editor>: CodeMirror as an element, so that the viewer needs no bindings to it.
// It takes the attributes `text`, `errors`, `races` and `line`, and fires `change` when its `value` has changed.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { java } from "@codemirror/lang-java";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { StateEffect, StateField, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** Decorations that one effect replaces, and that follow their text through edits. */
function layer() {
  const replace = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) => effects.find((it) => it.is(replace))?.value ?? marks.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  return { replace, field };
}

const [errors, races, currentLine] = [layer(), layer(), layer()];

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--keyword)" },
  { tag: [tags.string, tags.character, tags.number], color: "var(--success)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

// As an inline block it escapes its line's underline.
const message = {
  display: "inline-block",
  boxSizing: "border-box",
  width: "100%",
  marginLeft: "-6px",
  padding: "1px 8px",
  borderLeft: "3px solid var(--danger)",
  color: "var(--danger)",
  font: "12px/1.5 var(--sans)",
};

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "12.5px" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.5" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters, .cm-panels": { border: "none", background: "var(--paper)", color: "var(--muted)" },
  ".cm-textfield, .cm-button": { background: "var(--desk)", color: "var(--ink)" },
  ".cm-selectionMatch, .cm-searchMatch": { background: "var(--rule)" },
  ".current": { background: "var(--highlight)" },
  ".wrong": { textDecoration: "underline wavy var(--danger)" },
  ".racing": { boxShadow: "inset 3px 0 var(--danger)" },
  // Not a block widget: CodeMirror drops the line break before one when the reader types on its line.
  "[data-errors]::after": { content: "attr(data-errors)", ...message },
  "[data-races]::after": { content: "attr(data-races)", ...message },
  "[data-errors][data-races]::after": { content: 'attr(data-errors) "\\A" attr(data-races)' },
});

class JavaEditor extends HTMLElement {
  static observedAttributes = ["text", "errors", "races", "line"];

  // In a shadow root CodeMirror needs no <style> element, which the content security policy forbids.
  #view = new EditorView({
    parent: this.attachShadow({ mode: "open", delegatesFocus: true }),
    extensions: [
      // Ctrl+Enter is the page's: it runs the program.
      keymap.of([{ key: "Mod-Enter", run: () => true }, ...closeBracketsKeymap, ...defaultKeymap]),
      keymap.of([...historyKeymap, ...searchKeymap, indentWithTab]),
      [java(), history(), lineNumbers(), bracketMatching(), closeBrackets(), indentOnInput(), indentUnit.of("    ")],
      [highlightSelectionMatches(), syntaxHighlighting(colours), theme, errors.field, races.field, currentLine.field],
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Java source. Escape and then Tab leaves the editor.", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged && !transactions[0].isUserEvent("load")) this.dispatchEvent(new Event("change", { bubbles: true }));
      }),
    ],
  });

  get value() {
    return this.#view.state.doc.toString();
  }

  /** @param {string} name @param {string | null} _ @param {string | null} value */
  attributeChangedCallback(name, _, value) {
    const { doc } = this.#view.state;
    const lineAt = (number) => doc.line(Math.min(Math.max(number, 1), doc.lines));
    const show = ({ replace }, marks) => {
      const reveal = marks.slice(0, 1).map((mark) => EditorView.scrollIntoView(mark.from, { yMargin: 40 }));
      this.#view.dispatch({ effects: [replace.of(Decoration.set(marks, true)), ...reveal] });
    };
    if (name === "text") {
      // Loading is no edit of the reader's, and undoing it would empty the editor.
      const annotations = Transaction.addToHistory.of(false);
      this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: value ?? "" }, userEvent: "load", annotations });
    } else if (name === "line") {
      show(currentLine, value ? [Decoration.line({ class: "current" }).range(lineAt(Number(value)).from)] : []);
    } else {
      const [marked, look] = name === "races" ? [races, "racing"] : [errors, "wrong"];
      const byLine = Map.groupBy(JSON.parse(value ?? "[]"), ({ line }) => lineAt(line).from);
      const mark = ([start, remarks]) => {
        const attributes = { [`data-${name}`]: remarks.map(({ message }) => message).join("\n") };
        return Decoration.line({ class: look, attributes }).range(start);
      };
      show(marked, [...byLine].map(mark));
    }
  }
}

customElements.define("java-editor", JavaEditor);
