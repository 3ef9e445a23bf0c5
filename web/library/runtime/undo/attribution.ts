/**
 * What changes during a run is the run's, until the person's input or a peer's message comes. From
 * then on, only what changes while the run's own code executes is sure to be.
 */

import { type Stop, together } from "../effects/intercept.ts";
import { type Activity, timersAsked } from "../witness/activity.ts";
import { caused, followPage } from "../witness/page.ts";

const INPUT =
  "keydown beforeinput input change paste cut drop click wheel storage pointerdown pointerup pointermove";
/** How long an app may hold back what was typed, or take to show it. */
const DEBOUNCE_MS = 1000;

const listeners = new Set<(event: Event, isHover: boolean) => void>();
let typed: { at: number; timers: number } | undefined;

function hearInput(event: Event): void {
  if (event.composedPath().some((node) => Object(node).localName === "tabwire-chat")) return;
  const [at, isHover] = [performance.now(), event.type === "pointermove" && !Object(event).buttons];
  if (!isHover) caused.until = Math.max(caused.until, at + DEBOUNCE_MS);
  if (event.type === "input" && listeners.size === 0) typed = { at, timers: timersAsked() };
  for (const listener of listeners) listener(event, isHover);
}

/** Call early, so that it hears of input before the app does. */
export function followInput(): void {
  followPage();
  for (const type of INPUT.split(" "))
    globalThis.addEventListener?.(type, hearInput, { capture: true, passive: true });
}

export class Attribution {
  /** Whether somebody else may have edited. */
  hasDoubt = false;
  /** Whether there is more to that than what may have been a load. */
  hasOthers = false;
  /** Whether that may be the person, who unlike a peer can move the view. */
  hasInput = false;
  /** Whether the pointer has moved, which changes how things look. */
  hasHovered = false;
  isExecuting = false;
  /** Only while it watches, since `mark` holds on to the snapshots. */
  private run: { activity: Activity; mark?: (byRun: boolean) => void } | undefined;

  /** `mark` takes snapshots, and is told whether the changes since the last are the run's. */
  watch(activity: Activity, mark?: (byRun: boolean) => void): Stop {
    this.run = { activity, mark };
    const isDebouncing =
      typed && performance.now() - typed.at < DEBOUNCE_MS && timersAsked() !== typed.timers;
    // Input to a frame, as to some editors, cannot be heard from here.
    const focus = globalThis.document?.activeElement;
    this.hasDoubt = Boolean(isDebouncing) || focus?.localName === "iframe";
    this.hasOthers = this.hasDoubt;
    const listener = (event: Event, isHover: boolean): void => {
      if (isHover) this.hasHovered = true;
      else if (event.isTrusted || !activity.cause) {
        this.hasInput = true;
        this.doubt();
      }
    };
    listeners.add(listener);
    return together(activity.watch(this.doubt), () => {
      listeners.delete(listener);
      this.run = undefined;
    });
  }

  /** The run's code is about to execute. */
  readonly resume = (): void => {
    if (this.run?.activity.cause !== "run") this.run?.activity.enter("run");
    if (this.hasDoubt && !this.isExecuting) this.run?.mark?.(false);
    this.isExecuting = true;
  };

  readonly pause = (): void => {
    if (this.hasDoubt && this.isExecuting) this.run?.mark?.(true);
    this.isExecuting = false;
  };

  during<T>(code: () => T): T {
    this.resume();
    try {
      return code();
    } finally {
      this.pause();
    }
  }

  private readonly doubt = ({ isLate = false, mayBeLoad = false } = {}): void => {
    if (this.isExecuting || (mayBeLoad ? this.hasDoubt : this.hasOthers)) return;
    const wasSure = !this.hasDoubt;
    this.hasDoubt = true;
    this.run?.mark?.(wasSure && !isLate);
    this.hasOthers = !mayBeLoad;
  };
}
