/** One turn: the prompt, what the model said and ran, and how it ended. */

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import bracesIcon from "lucide-static/icons/braces.svg?raw";
import earlierIcon from "lucide-static/icons/chevron-left.svg?raw";
import laterIcon from "lucide-static/icons/chevron-right.svg?raw";
import pencilIcon from "lucide-static/icons/pencil.svg?raw";
import redoIcon from "lucide-static/icons/redo-2.svg?raw";
import retryIcon from "lucide-static/icons/refresh-cw.svg?raw";
import undoIcon from "lucide-static/icons/undo-2.svg?raw";
import type { Active } from "../client/conversation.ts";
import { indexOf } from "../client/history.ts";
import { isPicture } from "../client/isolation/untrusted.ts";
import type { Session } from "../client/session.ts";
import { promptOf, stepIdOf, type Turn, usageOf } from "../client/transcript.ts";
import { iconButton } from "../controls/icon.ts";
import { t } from "../controls/words.ts";
import type { Failure } from "../protocol.generated.ts";
import { type Part, partsOf, wordsOf } from "./items.ts";
import { markdown } from "./markdown.ts";
import { type Attempt, type Explain, runCard, singly } from "./run-card.ts";

export interface TurnControls {
  attempt: Attempt;
  edit(turn: Turn): void;
  showRequest(body: unknown): void;
  openSettings(): void;
  /** The app's own buttons for a turn that has ended. */
  extras?(turnId: string): unknown;
  explain?: Explain | undefined;
}

const MENDED_IN_SETTINGS = new Set<Failure["code"]>([
  "noKey",
  "badKey",
  "noCredit",
  "badModel",
  "badUrl",
  "forbiddenUrl",
  "unreachable",
]);

function partView(
  part: Part,
  turn: Turn,
  session: Session,
  { attempt, explain }: TurnControls,
  isDraft: boolean,
  previous: Part | undefined,
): TemplateResult {
  const { text } = part;
  if (part.kind !== "code") {
    const body = html`<div class="prose">${guard([text], () => markdown(text))}</div>`;
    if (part.kind === "text") return body;
    return html`<details class="reasoning" ?open=${isDraft}><summary>${t("Reasoning")}</summary>${body}</details>`;
  }
  const { call } = part;
  const busy = !turn.ending && !call?.error;
  let status = call && !call.error ? t("Interrupted") : t("Not run");
  if (busy) status = isDraft ? t("Writing code…") : call ? t("Running…") : t("Waiting…");
  const id = call && stepIdOf(turn, call);
  const said = previous?.kind === "text" ? previous.text : undefined;
  return runCard(
    { code: text, said, id, report: call?.report, status, busy, explain },
    session,
    attempt,
  );
}

function progress({ retry, wire, drafts, turn }: Active): unknown {
  const last = turn.entries.at(-1);
  if (drafts.length > 0 || (last?.kind === "call" && !last.report && !last.error)) return nothing;
  let words = wire ? t("Thinking…") : t("Waiting for the server…");
  if (retry)
    words = `${wordsOf(retry)} ${t("Trying again in {seconds} s.", { seconds: Math.ceil(retry.seconds) })}`;
  return html`<p class="progress" role="status"><span class="spinner"></span>${words}</p>`;
}

function endingView(
  turn: Turn,
  { conversation, preferences }: Session,
  controls: TurnControls,
): unknown {
  const { ending } = turn;
  if (!ending || ending.reason === "done") return nothing;
  const words = {
    stopped: t("Stopped."),
    stepCap: t("Paused after many steps."),
    interrupted: ending.error?.message ?? t("The page was closed during this turn."),
    failed: ending.error && wordsOf(ending.error),
  }[ending.reason];
  const failed = ending.reason === "failed";
  const isLast = turn === conversation.turns.at(-1);
  const settings =
    preferences.takesKey && ending.error && MENDED_IN_SETTINGS.has(ending.error.code);
  return html`<div class="ending ${failed ? "failed" : ""}" role=${failed ? "alert" : "status"}>
    <p>${words}</p>
    ${ending.error?.code === "noKey" && !preferences.takesKey ? html`<span class="hint">${t("This page has no settings, so the key must come from the app's server.")}</span>` : nothing}
    ${
      isLast
        ? html`<div class="actions">
            <button @click=${() => conversation.resume()}>${failed ? t("Try again") : t("Continue")}</button>
            ${settings ? html`<button @click=${controls.openSettings}>${t("Open settings")}</button>` : nothing}
          </div>`
        : nothing
    }
  </div>`;
}

function footer(
  turn: Turn,
  { conversation, queue }: Session,
  controls: TurnControls,
): TemplateResult {
  const { inputTokens, cachedTokens, outputTokens } = usageOf(turn);
  const usage = t("{input} tokens in ({cached} cached), {output} out", {
    input: inputTokens,
    cached: cachedTokens,
    output: outputTokens,
  });
  const { reviser } = conversation;
  const { all, inForce } = indexOf(queue.history);
  const steps = [...all.values()]
    .filter((step) => step.turn === turn.id)
    .sort((a, b) => a.at - b.at);
  const undone = !steps.some(({ id }) => inForce.has(id));
  const button = (svg: string, label: string, work: () => Promise<unknown>, disabled = false) =>
    iconButton(
      svg,
      label,
      singly(() => controls.attempt(work)),
      disabled,
    );
  const { others = [], rank = 0 } = turn;
  const versions = html`
    ${button(earlierIcon, t("Earlier version"), () => reviser.switchTo(turn, rank - 1), rank === 0)}
    <span class="versions">${rank + 1} / ${others.length + 1}</span>
    ${button(laterIcon, t("Later version"), () => reviser.switchTo(turn, rank + 1), rank === others.length)}`;
  const move = undone
    ? button(redoIcon, t("Redo this turn"), () => reviser.redo(steps))
    : button(undoIcon, t("Undo this turn"), () => reviser.undo(steps));
  const request = conversation.requests.get(turn.id);
  return html`<footer>
    <span class="usage">${inputTokens > 0 ? usage : nothing}</span>
    ${others.length > 0 ? versions : nothing}
    ${steps.length > 0 ? [controls.extras?.(turn.id), move] : nothing}
    ${button(retryIcon, t("Retry this turn"), () => reviser.retry(turn))}
    ${iconButton(pencilIcon, t("Edit this prompt"), () => controls.edit(turn))}
    ${request ? iconButton(bracesIcon, t("Show what was sent to the provider"), () => controls.showRequest(request)) : nothing}
  </footer>`;
}

export function turnView(turn: Turn, session: Session, controls: TurnControls): TemplateResult {
  const { text = "", images = [] } = promptOf(turn);
  const active =
    session.conversation.active?.turn === turn ? session.conversation.active : undefined;
  const done = partsOf(turn);
  const parts: Part[] = [...done, ...(active?.drafts ?? [])];
  const omitted = turn.entries.findLast((entry) => entry.kind === "response")?.omittedTurns;
  return html`<article class="turn">
    <div class="prompt">${images.filter(isPicture).map((src) => html`<img src=${src} alt=${t("Attached picture")} />`)}<p>${text}</p></div>
    ${omitted ? html`<p class="progress">${t("The model no longer sees the first {count} turns.", { count: omitted })}</p>` : nothing}
    ${parts.map((part, index) => partView(part, turn, session, controls, index >= done.length, parts[index - 1]))}
    ${active ? progress(active) : [endingView(turn, session, controls), footer(turn, session, controls)]}
  </article>`;
}
