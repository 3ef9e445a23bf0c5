/** Sets a line of text in a PDF, in as many fonts as its letters need. */

import { create, type Font } from "fontkit";
import type { PDFDocument } from "pdfkit";
import type { Scene, Text } from "../scene.ts";
import { runsInOrder } from "./direction.ts";
import { type FontFile, fontsOf } from "./fonts.ts";

/** Of the picture of a line, to each CSS pixel. */
const RATIO = 8;
/** The stroke that makes a regular font look bold, in ems. */
const EMBOLDENING = 0.03;
const SHARES = { start: 0, middle: 0.5, end: 1 };

export class Typesetter {
  /** The lines that had a letter which no font holds. They are pictures. */
  readonly unset = new Set<string>();
  private readonly fonts = new Map<FontFile | undefined, Font>();

  constructor(private readonly pdf: PDFDocument) {}

  async load(scene: Scene): Promise<void> {
    for (const [file, blob] of await fontsOf(scene)) {
      const bytes = new Uint8Array(await blob.arrayBuffer());
      this.fonts.set(file, create(bytes));
      this.pdf.registerFont(file.name, bytes);
    }
  }

  /** At the origin, in the colours that are in force. */
  set(mark: Text): void {
    const { pdf } = this;
    const { size, face, anchor, spacing = 0, halo } = mark;
    const given = runsInOrder(mark);
    const runs = given.flatMap(({ text, file }) => {
      const font = this.fonts.get(file);
      const has = (letter: string) => font?.hasGlyphForCodePoint(letter.codePointAt(0) ?? 0);
      if (!file || !font || ![...text].every(has)) return [];
      // Spaced letters are not joined into ligatures.
      const features = { liga: !spacing };
      const laid = font.layout(text, { ...features });
      const scale = size / font.unitsPerEm;
      const width = laid.advanceWidth * scale + spacing * laid.glyphs.length;
      return { text, file, features, laid, scale, width };
    });
    if (runs.length < given.length) {
      this.paint(mark);
      return;
    }
    let x = -SHARES[anchor] * runs.reduce((sum, { width }) => sum + width, 0);
    for (const { text, file, features, laid, scale, width } of runs) {
      if (halo) {
        // As outlines, so that a search finds each label once.
        let left = x;
        for (const [at, { xAdvance, xOffset, yOffset }] of laid.positions.entries()) {
          const origin = [left + xOffset * scale, -yOffset * scale];
          pdf.path(laid.glyphs[at]?.path.transform(scale, 0, 0, -scale, ...origin).toSVG() ?? "");
          left += xAdvance * scale + spacing;
        }
        pdf.lineWidth(halo).stroke();
      } else {
        const stroke = face === "bold" && file.face !== face;
        const setting = { lineBreak: false, baseline: "alphabetic", characterSpacing: spacing };
        pdf.save().lineWidth(size * EMBOLDENING);
        pdf.font(file.name, size).text(text, x, 0, { ...setting, features, fill: true, stroke });
        pdf.restore();
      }
      x += width;
    }
  }

  /** The browser draws the line in this machine's fonts, and the PDF says what it reads. */
  private paint({ text, size, face, anchor, color, halo, isRightToLeft }: Text): void {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    const font = `${face === "regular" ? "" : face} ${size}px "Noto Sans", sans-serif`;
    context.font = font;
    const advance = context.measureText(text).width;
    const [width, height] = [advance + 2 * size, 2.2 * size];
    Object.assign(canvas, { width: width * RATIO, height: height * RATIO });
    const ink = `rgb(${color.slice(0, 3).map((part) => part * 255)})`;
    Object.assign(context, { font, fillStyle: ink, strokeStyle: ink });
    Object.assign(context, { lineWidth: halo ?? 0, lineJoin: "round" });
    Object.assign(context, { direction: isRightToLeft ? "rtl" : "ltr", textAlign: "left" });
    context.scale(RATIO, RATIO);
    context[halo ? "strokeText" : "fillText"](text, size, 1.5 * size);
    this.pdf.markContent("Span", halo ? {} : { actual: text });
    const left = -size - SHARES[anchor] * advance;
    this.pdf.image(canvas.toDataURL(), left, -1.5 * size, { width, height }).endMarkedContent();
    this.unset.add(text);
  }
}
