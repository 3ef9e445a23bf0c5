/** The lines of a report, as lists. */

import { difference } from "es-toolkit";
import { html, nothing, type TemplateResult } from "lit";
import { addWords, t } from "../controls/words.ts";
import { declared, type Fact, forPerson, type Message, toFact } from "../runtime/facts.ts";
import { factOf, type Report } from "../runtime/report.ts";
import chinese from "../runtime/zh.json";

addWords(chinese);

export const inWords = (said: Message): string => forPerson(said, declared, t);

const COLOR = /(#[0-9a-f]{3,8}\b|(?:rgb|hsl)a?\([\d\s.,%/]+\))/i;

function withSwatches(text: string): unknown[] {
  return text
    .split(COLOR)
    .map((part, i) =>
      i % 2 ? html`<i class="swatch" style="background:${part}"></i>${part}` : part,
    );
}

function changeLine(said: Fact, message: string): TemplateResult {
  const { verb, to } = toFact(said).params ?? {};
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

type Changes = Pick<Report, "changes" | "facts">;

/** Items go by their names, and counters and timestamps are folded away behind other changes. */
export function changeList({ changes, facts }: Changes): unknown {
  const isMinor = (line: string) => factOf(line, facts).code === "counter-changed";
  const minor = changes.every(isMinor) ? [] : changes.filter(isMinor);
  const show = (line: string) => {
    const said = factOf(line, facts);
    return changeLine(said, said.params?.place ? inWords(said) : line);
  };
  const summary = t("Counters and timestamps");
  return html`${list("changes", difference(changes, minor), show)}${
    minor.length > 0
      ? html`<details><summary>${summary}</summary>${list("changes", minor, show)}</details>`
      : nothing
  }`;
}
