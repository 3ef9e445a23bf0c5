/** The lines of a report, as lists. */

import { html, nothing, type TemplateResult } from "lit";
import { type Fact, toFact } from "../runtime/facts.ts";
import { factOf, type Report } from "../runtime/report.ts";

const COLOR = /(#[0-9a-f]{3,8}\b|(?:rgb|hsl)a?\([\d\s.,%/]+\))/i;

function withSwatches(text: string): unknown[] {
  return text
    .split(COLOR)
    .map((part, i) =>
      i % 2 ? html`<i class="swatch" style="background:${part}"></i>${part}` : part,
    );
}

function changeLine(said: Fact): TemplateResult {
  const { message, params: { verb, to } = {} } = toFact(said);
  const end = typeof to === "string" && message.endsWith(to) ? to : "";
  const start = message.slice(0, message.length - end.length);
  return html`<li class=${verb === "added" || verb === "removed" ? verb : "changed"}>${withSwatches(start)}${end ? html`<b>${withSwatches(end)}</b>` : nothing}</li>`;
}

export function list(
  kind: string,
  lines: string[],
  show = (line: string): TemplateResult => html`<li>${line}</li>`,
): unknown {
  return lines.length > 0 ? html`<ul class=${kind}>${lines.map(show)}</ul>` : nothing;
}

export const changeList = ({ changes, facts }: Pick<Report, "changes" | "facts">): unknown =>
  list("changes", changes, (line) => changeLine(factOf(line, facts)));
