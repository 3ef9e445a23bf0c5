/** The lines of a report, as lists. */

import { html, nothing, type TemplateResult } from "lit";

const COLOR = /(#[0-9a-f]{3,8}\b|(?:rgb|hsl)a?\([\d\s.,%/]+\))/i;

function withSwatches(text: string): unknown[] {
  return text
    .split(COLOR)
    .map((part, i) =>
      i % 2 ? html`<i class="swatch" style="background:${part}"></i>${part}` : part,
    );
}

function changeLine(line: string): TemplateResult {
  const [, verb = "changed"] = line.match(/[":)] (added|removed)\b/) ?? [];
  const [, start, to] = line.match(/^(.* → )(.*)$/s) ?? [];
  return html`<li class=${verb}>${withSwatches(start ?? line)}${to ? html`<b>${withSwatches(to)}</b>` : nothing}</li>`;
}

export function list(
  kind: string,
  lines: string[],
  show = (line: string): TemplateResult => html`<li>${line}</li>`,
): unknown {
  return lines.length > 0 ? html`<ul class=${kind}>${lines.map(show)}</ul>` : nothing;
}

export const changeList = (lines: string[]): unknown => list("changes", lines, changeLine);
