/** The frame and the house style, as they are kept in the style's metadata. No I/O. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import * as v from "valibot";
import { flag, type Options, oneOf, rule, validOptions } from "../../library/runtime/options.ts";
import { type Style, setMetadata } from "../adapter/style.ts";
import { factError } from "../codes.ts";

/** In the style's metadata. A change to what it holds needs a new format and a migration. */
export const KEY = "tabwire:theme";
const FORMAT = 1;
const LONGEST_LOGO = 400_000;

const color = rule(
  "a CSS colour",
  v.pipe(
    v.string(),
    v.check((it) => Color.parse(it) !== undefined),
  ),
);
const font = rule(
  '"sans", "serif", or the name of a font on the device',
  v.pipe(v.string(), v.regex(/^[\p{L}\p{N} ,.'"_-]{1,200}$/u)),
);
const pixels = (low: number, high: number) =>
  rule(`from ${low} to ${high} pixels`, v.pipe(v.number(), v.minValue(low), v.maxValue(high)));

export const THEME_RULES = {
  /** False lays the title, the legend and the source over the map. */
  frame: flag,
  title: oneOf(["top", "bottom", "over"]),
  legend: oneOf(["top", "bottom", "left", "right", "over"]),
  align: oneOf(["left", "center", "right"]),
  ...{ font, titleFont: font, titleSize: pixels(10, 72), textSize: pixels(8, 32) },
  ...{ background: color, color, accent: color },
  logo: rule(
    `a PNG's data URL of up to ${LONGEST_LOGO} characters`,
    v.pipe(v.string(), v.maxLength(LONGEST_LOGO), v.regex(/^data:image\/png;base64,[\w+/=]+$/)),
  ),
};

export type ThemeOptions = Options<typeof THEME_RULES>;

/** Nothing for a map that was never given one, which has no frame. */
export function themeIn(style: Style | undefined): ThemeOptions | undefined {
  const stored = style?.metadata?.[KEY];
  return Object(stored).format === FORMAT ? validOptions(THEME_RULES, stored) : undefined;
}

export function writeTheme(style: Style, options: ThemeOptions): Style {
  if (Number(Object(style.metadata?.[KEY]).format) > FORMAT) throw factError("overlay-newer");
  return setMetadata(style, KEY, { format: FORMAT, ...options });
}

export function isFramed(style: Style | undefined): boolean {
  const theme = themeIn(style);
  return theme !== undefined && theme.frame !== false;
}
