/** Keeps the overlay, tooltips and time slider on a live map, in an app or in an exported page. */

import type { Map as MapLibre } from "maplibre-gl";
import type { Style } from "../adapter/style.ts";
import { MarkerView } from "../annotations/markers/view.ts";
import { keepLabelsFrom } from "../internals/placement.ts";
import type { Facts } from "../legend/column-facts.ts";
import { localeOf } from "../locale/locale.ts";
import type { Insets } from "../theme/frame.ts";
import { isFramed, themeIn } from "../theme/options.ts";
import { TimeSlider } from "../timeline/slider.ts";
import { timeSpanOf } from "../timeline/time.ts";
import { drawOverlay, insetsOf, loadFonts, obstaclesOf, wordsOf } from "./draw.ts";
import css from "./live.css?raw";
import { familiesOf, frameColorsOf, themeOf } from "./pen.ts";
import { settingsOf } from "./settings.ts";
import type { Handle, Sheet } from "./sheet.ts";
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
  /** Called when the frame may need other room, though the style is the same. */
  onLayout: () => void = () => {};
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
    const layOut = (): void => {
      this.onLayout();
      this.draw();
    };
    map.on("move", () => this.draw());
    map.on("resize", layOut);
    map.on("zoomend", () => this.say());
    document.fonts.addEventListener("loadingdone", layOut);
    // Credits come late, with their source, and on a narrow map they take several lines.
    const credits = map.getContainer().querySelector(".maplibregl-ctrl-bottom-right");
    if (credits) new ResizeObserver(layOut).observe(credits);
  }

  async show(style: Style): Promise<void> {
    const { map, facts } = this;
    this.style = style;
    const settings = settingsOf(style);
    this.markers.show(settings);
    const look = {
      ...themeOf(style),
      font: `"${familiesOf(themeIn(style)?.font).join('", "')}"`,
      credits: (isFramed(style) ? frameColorsOf : themeOf)(style).muted,
    };
    for (const [name, value] of Object.entries(look)) {
      map.getContainer().style.setProperty(`--map-${name}`, value);
    }
    this.tooltip.show(style);
    this.slider.show(settings.timeline, timeSpanOf(style, facts), localeOf(style));
    const words = this.say();
    if (words.length > 0 || isFramed(style)) await loadFonts(words, style);
    if (isFramed(style))
      keepLabelsFrom(map, () => obstaclesOf(this.style && { map, style: this.style, facts }));
    this.draw();
  }

  /** Nothing where the map has no frame, or no size. */
  insets(style = this.style): Insets | undefined {
    return style && isFramed(style) ? insetsOf(this.sheetOf(style)) : undefined;
  }

  /** `style` is for a preview, as while something is dragged. */
  draw(style = this.style): void {
    const { map, canvas } = this;
    if (!style) return;
    const container = map.getContainer();
    const { clientWidth, clientHeight } = container;
    if (clientWidth * clientHeight === 0) return;
    const [width, height] = [clientWidth, clientHeight].map((n) =>
      Math.round(n * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    if (!context) return;
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    const handles = drawOverlay(context, this.sheetOf(style));
    container.toggleAttribute("data-framed", isFramed(style));
    for (const [side, size] of Object.entries(map.getPadding()))
      container.style.setProperty(`--map-${side}`, `${size}px`);
    // An empty canvas would still cost the compositor a layer in every frame.
    canvas.hidden = handles.length === 0 && !isFramed(style);
    this.onDraw(handles);
  }

  private sheetOf(style: Style): Sheet {
    const { map, facts, slider } = this;
    const container = map.getContainer();
    const { clientWidth } = container;
    const sizeOf = (corner: string): DOMRect | undefined =>
      container.querySelector(`.maplibregl-ctrl-${corner}`)?.getBoundingClientRect();
    const { width: creditsWidth = 0, height: credits = 0 } = sizeOf("bottom-right") ?? {};
    slider.element.style.bottom = `${credits + 8}px`;
    const time = slider.element.hidden ? 0 : slider.element.offsetHeight + 6;
    const widest = Math.max(creditsWidth, time && slider.element.offsetWidth);
    const controls = {
      "top-left": sizeOf("top-left")?.height ?? 0,
      "top-right": sizeOf("top-right")?.height ?? 0,
      "bottom-left": widest > clientWidth * 0.4 ? credits + (clientWidth < 700 ? time : 0) : 0,
      "bottom-right": credits + time,
    };
    return { map, style, facts, controls, footer: [widest + 12, credits + time] };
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
