/** Moves a map through time. Like panning, it changes the view and is no step of the history. */

import pauseIcon from "lucide-static/icons/pause.svg?raw";
import playIcon from "lucide-static/icons/play.svg?raw";
import type { Map as MapLibre } from "maplibre-gl";
import type { Pair } from "../geojson.ts";
import { type Locale, wordIn } from "../locale/locale.ts";
import type { Timeline } from "../overlay/settings.ts";
import { momentText, periodOf, stateAt, UNTIL } from "./time.ts";

const STEPS = 200;
const STEP_MS = 70;
const LONGEST_STEP_MS = 700;

export class TimeSlider {
  readonly element = document.createElement("div");
  private readonly button = document.createElement("button");
  private readonly label = document.createElement("span");
  private readonly range = Object.assign(document.createElement("input"), {
    type: "range",
    min: "0",
  });
  private shown: { timeline: Timeline; span: Pair } | undefined;
  private locale: Locale;
  /** The notch of the last moment. One beyond it shows all rows. */
  private steps = STEPS;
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

  show(timeline: Timeline | undefined, span: Pair | undefined, locale: Locale): void {
    this.shown = timeline && span && { timeline, span };
    this.locale = locale;
    this.steps = timeline?.unit && span ? span[1] - span[0] : STEPS;
    if (timeline?.periods) this.steps = timeline.periods.length - 1;
    // A window of years is for rows that repeat each year, and all at once would hide each other.
    this.range.max = String(this.steps + (timeline?.years || timeline?.periods ? 0 : 1));
    this.element.hidden = !this.shown;
    this.dress();
    if (!this.shown && this.playing) this.pause();
    this.follow();
  }

  /** Takes its position from the map, whose state code and undo change too. */
  follow(): void {
    if (!this.shown) return;
    const { steps, locale } = this;
    const { timeline, span } = this.shown;
    const [first, last] = span;
    const state = this.map.getGlobalState();
    const until = state[UNTIL];
    const share = typeof until === "number" ? (until - first) / (last - first || 1) : undefined;
    this.range.valueAsNumber = share === undefined ? steps + 1 : Math.round(share * steps);
    if (timeline.periods) this.range.valueAsNumber = timeline.periods.indexOf(until);
    const whole = span.map((time) => momentText(timeline, time, locale, false)).join(" – ");
    this.label.textContent = periodOf(timeline, state, span, locale) || whole;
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
    const [end, pace] = [Number(this.range.max), (STEP_MS * STEPS) / (this.steps || 1)];
    const pause = Math.max(STEP_MS, Math.min(LONGEST_STEP_MS, pace));
    let step = this.range.valueAsNumber >= this.steps ? -1 : this.range.valueAsNumber;
    let movedAt = performance.now();
    this.playing = setInterval(() => {
      // A slow map skips frames, so that the play takes about as long everywhere.
      if (!this.map.areTilesLoaded()) return;
      step += Math.max(
        1,
        Math.floor(Math.min(this.steps / 20, (performance.now() - movedAt) / pace)),
      );
      movedAt = performance.now();
      this.goTo(Math.min(step, end));
      if (step >= end) this.pause();
    }, pause);
    this.dress();
  }

  private goTo(step: number): void {
    if (!this.shown) return;
    const {
      timeline,
      span: [first, last],
    } = this.shown;
    const even = Math.round(first + ((last - first) * step) / (this.steps || 1));
    const time = step > this.steps ? null : (timeline.periods?.[step] ?? even);
    for (const [name, value] of Object.entries(stateAt(timeline, time))) {
      this.map.setGlobalStateProperty(name, value);
    }
    this.follow();
  }

  private dress(): void {
    this.button.innerHTML = this.playing ? pauseIcon : playIcon;
    this.button.ariaLabel = wordIn(this.locale, this.playing ? "Pause" : "Play");
    this.range.ariaLabel = wordIn(this.locale, "Time");
  }
}
