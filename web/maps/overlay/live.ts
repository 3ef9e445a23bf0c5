/** Keeps the overlay, tooltips and time slider on a live map, in an app or in an exported page. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Style } from "../adapter/style.ts";
import { MarkerView } from "../annotations/markers/view.ts";
import type { Facts } from "../legend/column-facts.ts";
import { localeOf } from "../locale/locale.ts";
import { TimeSlider } from "../timeline/slider.ts";
import { timeSpanOf } from "../timeline/time.ts";
import { drawOverlay, type Handle, loadFonts, wordsOf } from "./draw.ts";
import css from "./live.css?raw";
import { themeOf } from "./pen.ts";
import { settingsOf } from "./settings.ts";
import { type CellReader, TooltipView } from "./tooltip.ts";

/** So that an app has no style sheet to link. */
function adoptCss(container: HTMLElement): void {
  const [found, sheet] = [container.getRootNode(), new CSSStyleSheet()];
  const root = found instanceof ShadowRoot ? found : document;
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}

export class LiveOverlay {
  readonly element = Object.assign(document.createElement("div"), { className: "tabwire-overlay" });
  readonly slider: TimeSlider;
  readonly markers: MarkerView;
  onDraw: (handles: Handle[]) => void = () => {};
  onTimeChosen: () => void = () => {};
  private readonly canvas = document.createElement("canvas");
  /** What the canvas says, for those who cannot see it. */
  private readonly words = Object.assign(document.createElement("div"), { className: "words" });
  private readonly tooltip: TooltipView;
  private style: Style | undefined;

  constructor(
    private readonly map: MapLibre,
    private readonly facts: Facts,
    cellOf: CellReader = ({ properties }, column) => properties[column],
  ) {
    adoptCss(map.getContainer());
    this.tooltip = new TooltipView(map, facts, cellOf);
    this.markers = new MarkerView(map);
    this.slider = new TimeSlider(map, () => this.onTimeChosen());
    this.canvas.ariaHidden = "true";
    this.element.append(this.canvas, this.words, this.slider.element, this.tooltip.element);
    map.getContainer().append(this.element);
    for (const name of ["move", "resize"] as const) map.on(name, () => this.draw());
    map.on("zoomend", () => this.say());
    document.fonts.addEventListener("loadingdone", () => this.draw());
    // Credits come late, with their source, and on a narrow map they take several lines.
    const credits = map.getContainer().querySelector(".maplibregl-ctrl-bottom-right");
    if (credits) new ResizeObserver(() => this.draw()).observe(credits);
  }

  async show(style: Style): Promise<void> {
    const { map, facts } = this;
    this.style = style;
    const settings = settingsOf(style);
    this.markers.show(settings);
    for (const [name, color] of Object.entries(themeOf(style))) {
      map.getContainer().style.setProperty(`--map-${name}`, color);
    }
    this.tooltip.show(style);
    this.slider.show(settings.timeline, timeSpanOf(style, facts), localeOf(style));
    const words = this.say();
    if (words.length > 0) await loadFonts(words);
    this.draw();
  }

  /** `style` is for a preview, as while something is dragged. */
  draw(style = this.style): void {
    const { map, canvas, facts, slider } = this;
    if (!style) return;
    const container = map.getContainer();
    const { clientWidth, clientHeight } = container;
    if (clientWidth * clientHeight === 0) return;
    const sizeOf = (corner: string): DOMRect | undefined =>
      container.querySelector(`.maplibregl-ctrl-${corner}`)?.getBoundingClientRect();
    const { width: creditsWidth = 0, height: credits = 0 } = sizeOf("bottom-right") ?? {};
    slider.element.style.bottom = `${credits + 8}px`;
    const time = slider.element.hidden ? 0 : slider.element.offsetHeight + 6;
    const isNarrow = Math.max(creditsWidth, time && slider.element.offsetWidth) > clientWidth * 0.4;
    const controls = {
      "top-left": sizeOf("top-left")?.height ?? 0,
      "top-right": sizeOf("top-right")?.height ?? 0,
      "bottom-left": isNarrow ? credits + (clientWidth < 700 ? time : 0) : 0,
      "bottom-right": credits + time,
    };
    const [width, height] = [clientWidth, clientHeight].map((n) =>
      Math.round(n * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    if (!context) return;
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    const handles = drawOverlay(context, { map, style, facts, controls });
    // An empty canvas would still cost the compositor a layer in every frame.
    canvas.hidden = handles.length === 0;
    this.onDraw(handles);
  }

  private say(): string[] {
    const { map, style, facts } = this;
    const words = style ? wordsOf({ map, style, facts }) : [];
    this.words.lang = localeOf(style) ?? "en";
    this.words.replaceChildren(
      ...words.map((textContent) => Object.assign(document.createElement("p"), { textContent })),
    );
    return words;
  }
}
