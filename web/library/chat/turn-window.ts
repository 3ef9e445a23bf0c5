/** Draws only the latest turns and those in view, so that a long chat costs what a short one does. */

import { html, type LitElement, type ReactiveController } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Turn } from "../client/transcript.ts";

const LATEST = 12;
/** In pixels: the log's gap, as in `chat.css`, and a guess at a turn that has never been drawn. */
const GAP = 10;
const GUESS = 300;

/** A turn, or the room that the undrawn turns from it on would take. */
interface Slot {
  turn: Turn;
  room?: number;
}

export class TurnWindow implements ReactiveController {
  /** Whether the log stays scrolled to its end. */
  following = true;
  private turns: readonly Turn[] = [];
  private drawn = "";
  private lastTop = 0;
  private readonly heights = new WeakMap<Turn, number>();
  private anchor: { element: Element; top: number } | undefined;

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  private get log(): HTMLElement | null {
    return this.host.renderRoot.querySelector(".log");
  }

  readonly onScroll = ({ target }: Event): void => {
    this.noteScroll(target as Element);
    this.redrawIfMoved();
  };

  private noteScroll({ scrollHeight, scrollTop, clientHeight }: Element): void {
    this.following = scrollHeight - scrollTop - clientHeight < 40;
    this.lastTop = scrollTop;
  }

  render(turns: readonly Turn[], view: (turn: Turn) => unknown): unknown {
    this.following ||= turns[0] !== this.turns[0];
    this.turns = turns;
    const slots = this.slots();
    this.drawn = keyOf(slots);
    return repeat(
      slots,
      ({ turn, room }) => (room ? `room ${turn.id}` : turn.id),
      ({ turn, room }) =>
        room
          ? html`<div .style=${`height:${room - GAP}px`}></div>`
          : html`<div class="slot" .turn=${turn}>${view(turn)}</div>`,
    );
  }

  hostUpdate(): void {
    const { log } = this;
    // A scroll's event comes a frame late, and an update before it must not undo the scroll.
    if (log?.clientHeight && log.scrollTop < this.lastTop) this.noteScroll(log);
    const view = this.following ? undefined : log?.getBoundingClientRect();
    const isInView = (element: Element): boolean => {
      const { top, bottom } = element.getBoundingClientRect();
      return view !== undefined && bottom > view.top && top < view.bottom;
    };
    const element = view && this.elements().find(isInView);
    this.anchor = element && { element, top: element.getBoundingClientRect().top };
  }

  hostUpdated(): void {
    const { log, anchor } = this;
    if (!log?.clientHeight || log.querySelector(".welcome")) return;
    for (const { turn, offsetHeight } of this.elements()) this.heights.set(turn, offsetHeight);
    if (this.following) log.scrollTop = log.scrollHeight;
    // A turn that is drawn for the first time is not as tall as was guessed.
    else if (anchor?.element.isConnected) {
      const shift = anchor.element.getBoundingClientRect().top - anchor.top;
      if (Math.abs(shift) >= 1) log.scrollTop += shift;
    }
    this.lastTop = log.scrollTop;
    this.redrawIfMoved();
  }

  private elements(): (HTMLElement & Slot)[] {
    return [...this.host.renderRoot.querySelectorAll<HTMLElement & Slot>(".slot")];
  }

  private redrawIfMoved(): void {
    if (keyOf(this.slots()) !== this.drawn) this.host.requestUpdate();
  }

  private slots(): Slot[] {
    const { turns, log } = this;
    if (turns.length <= LATEST) return turns.map((turn) => ({ turn }));
    const heights = turns.map((turn) => (this.heights.get(turn) ?? GUESS) + GAP);
    const screen = log?.clientHeight ?? 0;
    const end = heights.reduce((sum, height) => sum + height) - screen;
    const scrolled = this.following ? end : (log?.scrollTop ?? 0);
    const slots: Slot[] = [];
    let top = 0;
    for (const [at, turn] of turns.entries()) {
      const [height = 0, last] = [heights[at], slots.at(-1)];
      const isNear = top + height > scrolled - screen && top < scrolled + 2 * screen;
      if (isNear || at >= turns.length - LATEST) slots.push({ turn });
      else if (last?.room) last.room += height;
      else slots.push({ turn, room: height });
      top += height;
    }
    return slots;
  }
}

const keyOf = (slots: Slot[]): string =>
  slots.map(({ turn, room }) => (room ? "" : turn.id)).join();
