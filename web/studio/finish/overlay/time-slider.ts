/** Moves a map through time. Like panning, it changes the view and is no step of the history. */

import pauseIcon from "lucide-static/icons/pause.svg?raw";
import playIcon from "lucide-static/icons/play.svg?raw";
import type { Map as MapLibre } from "maplibre-gl";
import { dateText } from "../numbers.ts";
import type { Pair, Timeline } from "../settings.ts";
import { periodOf, stateAt, UNTIL } from "../time.ts";

const STEPS = 200;
const STEP_MS = 70;

export class TimeSlider {
  readonly element = document.createElement("div");
  private readonly button = document.createElement("button");
  private readonly label = document.createElement("span");
  private readonly range = Object.assign(document.createElement("input"), {
    type: "range",
    min: "0",
    // The last notch shows all rows.
    max: String(STEPS + 1),
    ariaLabel: "Time",
  });
  private shown: { timeline: Timeline; span: Pair } | undefined;
  private playing: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly map: MapLibre,
    private readonly onRest: () => void,
  ) {
    const { element, button, range, label } = this;
    Object.assign(element, { className: "tabwire-time", hidden: true });
    element.append(button, range, label);
    button.addEventListener("click", () => (this.playing ? this.pause() : this.play()));
    range.addEventListener("input", () => this.goTo(range.valueAsNumber));
    range.addEventListener("change", () => this.pause());
    this.dress();
  }

  show(timeline: Timeline | undefined, span: Pair | undefined): void {
    this.shown = timeline && span && { timeline, span };
    this.element.hidden = !this.shown;
    if (!this.shown && this.playing) this.pause();
    this.follow();
  }

  /** Takes its position from the map, whose state code and undo change too. */
  follow(): void {
    if (!this.shown) return;
    const [first, last] = this.shown.span;
    const state = this.map.getGlobalState();
    const until = state[UNTIL];
    const share = typeof until === "number" ? (until - first) / (last - first || 1) : undefined;
    this.range.valueAsNumber = share === undefined ? STEPS + 1 : Math.round(share * STEPS);
    const whole = `${dateText(first, false)} – ${dateText(last, false)}`;
    this.label.textContent = periodOf(state, last - first) || whole;
    this.range.ariaValueText = this.label.textContent;
  }

  pause(): void {
    clearInterval(this.playing);
    this.playing = undefined;
    this.dress();
    this.onRest();
  }

  isPlaying(): boolean {
    return this.playing !== undefined;
  }

  private play(): void {
    let step = this.range.valueAsNumber >= STEPS ? -1 : this.range.valueAsNumber;
    let movedAt = performance.now();
    this.playing = setInterval(() => {
      // A slow map skips frames, so that the play takes about as long everywhere.
      if (!this.map.areTilesLoaded()) return;
      step += Math.max(1, Math.min(10, Math.round((performance.now() - movedAt) / STEP_MS)));
      movedAt = performance.now();
      this.goTo(step);
      if (step > STEPS) this.pause();
    }, STEP_MS);
    this.dress();
  }

  private goTo(step: number): void {
    if (!this.shown) return;
    const [first, last] = this.shown.span;
    const time = step > STEPS ? null : Math.round(first + ((last - first) * step) / STEPS);
    for (const [name, value] of Object.entries(stateAt(this.shown.timeline, time))) {
      this.map.setGlobalStateProperty(name, value);
    }
    this.follow();
  }

  private dress(): void {
    this.button.innerHTML = this.playing ? pauseIcon : playIcon;
    this.button.ariaLabel = this.playing ? "Pause" : "Play";
  }
}
