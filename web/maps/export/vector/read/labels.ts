/** Makes lines of text from the letters that the map placed. */

import type { Formatted } from "@maplibre/maplibre-gl-style-spec";
import type { Glyph } from "../../../internals/symbols.ts";
import { faded, type Mark, type Matrix, type Rgba, type Text } from "../scene.ts";
import type { DrawnLayer } from "./layer.ts";
import { EM, type Placed, type Quad } from "./symbols.ts";

/** From the corner of a glyph's rectangle to its ink; and from the top of a line to its baseline. */
const [BORDER, ASCENT] = [4, 27];
const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}]/u;

interface Letter {
  glyph: Glyph;
  /** From the font's units, of which `EM` make an em, with the origin where the letter starts. */
  frame: DOMMatrix;
  color: Rgba;
}

function frameOf({ matrix }: Quad, { metrics }: Glyph): DOMMatrix {
  return new DOMMatrix(matrix)
    .scale(metrics.isDoubleResolution ? 2 : 1)
    .translate(BORDER - metrics.left, BORDER + ASCENT + metrics.top);
}

/** Where `letter` starts, as seen from `from`. */
const seenFrom = (from: Letter, letter: Letter) => from.frame.inverse().multiply(letter.frame);

/** A label on a curve has a line for each letter. */
function linesOf(letters: Letter[]): Letter[][] {
  const lines: Letter[][] = [];
  for (const letter of letters) {
    const [first] = lines.at(-1) ?? [];
    const seen = first && seenFrom(first, letter);
    const isLevel = seen && Math.abs(seen.f) < 1 && Math.hypot(seen.a - 1, seen.b) < 0.02;
    const isAlike =
      first?.glyph.fonts === letter.glyph.fonts && String(first.color) === String(letter.color);
    if (isLevel && isAlike) lines.at(-1)?.push(letter);
    else lines.push([letter]);
  }
  return lines;
}

/** Letters are placed from left to right and in their joined forms. Text is stored as it is read. */
function asRead(letters: string[]): string {
  if (!letters.some((letter) => RIGHT_TO_LEFT.test(letter))) return letters.join("");
  const pieces = letters.join("").match(/[\p{sc=Latin}\d]+(?:[ .,][\p{sc=Latin}\d]+)*|.\p{M}*/gu);
  const mirrored = (piece: string) => ")(][".charAt("()[]".indexOf(piece)) || piece;
  return (pieces ?? []).reverse().map(mirrored).join("").normalize("NFKC");
}

/** Set from its middle, so that it stays in place in a font of another width. */
function textRuns(line: Letter[], spacing: number): Text[] {
  const [first] = line;
  if (!first) return [];
  let end = 0;
  const letters = line.map((letter) => {
    const start = seenFrom(first, letter).e;
    // A font from a server has no picture of a space.
    const gap = start - end > EM / 8 ? " " : "";
    end = start + letter.glyph.metrics.advance + spacing * EM;
    return gap + letter.glyph.letter;
  });
  const scale = Math.hypot(first.frame.a, first.frame.b);
  const text = asRead(letters);
  if (!(scale > 0) || !text.trim()) return [];
  const { a, b, c, d, e, f } = first.frame.translate(end / 2).scale(1 / scale);
  const [font = ""] = first.glyph.fonts.split(",");
  const face = /bold|black/i.test(font) ? "bold" : /italic/i.test(font) ? "italic" : "regular";
  const [matrix, size] = [[a, b, c, d, e, f] as Matrix, EM * scale];
  const setting = { matrix, size, face, anchor: "middle", spacing: spacing * size } as const;
  const isRightToLeft = RIGHT_TO_LEFT.test(text);
  return [{ kind: "text", text, color: first.color, ...setting, isRightToLeft }];
}

/** A label that runs off the page keeps only the letters that show. */
function isOnPage({ matrix, source: [, , width, height] }: Quad, layer: DrawnLayer): boolean {
  const { clientWidth: across, clientHeight: down } = layer.map.getContainer();
  const frame = new DOMMatrix(layer.shift("text")).multiply(new DOMMatrix(matrix));
  const corners = [0, width].flatMap((x) => [0, height].map((y) => frame.transformPoint({ x, y })));
  const { left, top, right, bottom } = new DOMQuad(...corners).getBounds();
  return right > 0 && bottom > 0 && left < across && top < down;
}

export function labelOf(
  layer: DrawnLayer,
  { feature, quads }: Placed,
  glyphs: Map<string, Glyph>,
): Mark[] {
  const [plain, opacity] = [layer.color("text", feature), layer.value("text-opacity", feature)];
  const { sections = [] } = layer.value<Formatted | undefined>("text-field", feature) ?? {};
  const colors = sections.flatMap(({ text, textColor }) =>
    [...text.replace(/\s/g, "")].map(() => (textColor ? faded(textColor.rgb, opacity) : plain)),
  );
  let color = plain;
  const letters = quads.flatMap((quad) => {
    const glyph = glyphs.get(String(quad.source.slice(0, 2)));
    if (glyph?.letter.trim()) color = colors.shift() ?? color;
    return glyph && isOnPage(quad, layer) ? { glyph, frame: frameOf(quad, glyph), color } : [];
  });
  const spacing = layer.value("text-letter-spacing", feature);
  const texts = linesOf(letters).flatMap((line) => textRuns(line, spacing));
  const halo = layer.color("text-halo", feature, "text-opacity");
  const reach = halo[3] > 0 ? layer.value("text-halo-width", feature) : 0;
  // A glyph has room for a halo of a quarter of an em.
  const halos = texts.map((text) => ({
    ...text,
    color: halo,
    halo: 2 * Math.min(reach, text.size / 4),
  }));
  const marks = reach > 0 ? [...halos, ...texts] : texts;
  return marks.length > 1 ? [{ kind: "group", marks }] : marks;
}
