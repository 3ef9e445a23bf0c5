import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/javascript";
import { html, type TemplateResult } from "lit";

/** Longer code is shown plain, since it is highlighted again at each token while it streams. */
const MOST_CHARACTERS = 20_000;

/** Characters that would make code read differently from how it runs. */
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g;

/**
 * JavaScript with syntax colours, for a Lit template. The code stays text.
 * @example html`<pre>${highlighted(step.code)}</pre>`;
 */
export function highlighted(written: string): (TemplateResult | string)[] {
  const code = written.replace(REORDERING, (sign) => `\\u${sign.charCodeAt(0).toString(16)}`);
  if (code.length > MOST_CHARACTERS) return [code];
  const parts: (TemplateResult | string)[] = [];
  highlightCode(
    code,
    parser.parse(code),
    classHighlighter,
    (text, classes) => parts.push(classes ? html`<span class=${classes}>${text}</span>` : text),
    () => parts.push("\n"),
  );
  return parts;
}
