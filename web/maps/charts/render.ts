/** Draws a Vega-Lite spec as SVG. Loaded with the first chart. */

import { type Loader, logger, parse, View, Warn } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Theme } from "../overlay/pen.ts";
import type { Spec } from "./spec.ts";

const MOST_CHARACTERS = 3_000_000;
const refuse = () => Promise.reject(new Error("A chart can load nothing."));
const NO_LOADER: Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

function configFor({ ink, muted, edge, series }: Theme) {
  const labels = { labelColor: muted, titleColor: ink, titleFontWeight: 500 };
  return {
    // An SVG that is shown as a picture can use the system's fonts only.
    font: "system-ui, sans-serif",
    background: "transparent",
    padding: 2,
    view: { stroke: null, continuousWidth: 240, continuousHeight: 150, step: 18 },
    mark: { color: series },
    text: { color: ink },
    title: { color: ink, subtitleColor: muted, anchor: "start", fontSize: 13 },
    axis: { ...labels, gridColor: edge, domainColor: muted, tickColor: muted, labelLimit: 120 },
    legend: labels,
    header: labels,
  };
}

export async function render(spec: Spec, datasets: Record<string, unknown[]>, theme: Theme) {
  const warnings: string[] = [];
  const hear = (...parts: unknown[]) => warnings.push(parts.join(" ").slice(0, 300));
  const heard = logger(Warn, undefined, (_, __, parts) => hear(...parts));
  const whole = {
    ...spec,
    datasets: { ...Object(spec.datasets), ...datasets },
  } as unknown as TopLevelSpec;
  const { spec: vega } = compile(whole, { config: configFor(theme) as never, logger: heard });
  const options = {
    expr: expressionInterpreter,
    loader: NO_LOADER,
    logger: heard,
    renderer: "none",
  } as const;
  const view = new View(parse(vega, undefined, { ast: true }), options);
  try {
    const svg = await view.toSVG();
    if (svg.length > MOST_CHARACTERS) {
      throw new RangeError("The chart has too many marks to draw. Aggregate or bin its rows.");
    }
    return { svg, warnings };
  } finally {
    view.finalize();
  }
}
