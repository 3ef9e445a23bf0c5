/** Writes a scene as a PDF of one page, with a layer for each of its groups. */

import { PDFDocument } from "pdfkit";
import { toBlob } from "pdfkit/output";
import type { Page } from "../page.ts";
import { checkedPng, type Mark, type Path, type Rgba, rounded, type Scene } from "../scene.ts";
import { Typesetter } from "./pdf-text.ts";

const POINTS_PER_MM = 72 / 25.4;

const ink = (color: Rgba): [number[], number] => [
  color.slice(0, 3).map((part) => Math.round(part * 255)),
  rounded(color[3], 1000),
];

function drawPath(pdf: PDFDocument, { d, fill, stroke }: Path): void {
  if (Array.isArray(fill)) pdf.fillColor(...ink(fill));
  else if (fill) {
    const gradient = pdf.linearGradient(...fill.from, ...fill.to);
    for (const [offset, color] of fill.stops) gradient.stop(offset, ...ink(color));
    pdf.fillColor(gradient);
  }
  if (stroke) {
    const { color, width, cap = "butt", join = "miter", dashes } = stroke;
    pdf.strokeColor(...ink(color));
    pdf.lineWidth(width).lineCap(cap).lineJoin(join);
    // PDFKit's own call refuses a dash of no length, which is how dots are drawn.
    if (dashes) pdf.addContent(`[${dashes.map((dash) => rounded(dash)).join(" ")}] 0 d`);
  }
  if (fill || stroke) pdf.path(d)[fill && stroke ? "fillAndStroke" : fill ? "fill" : "stroke"]();
}

function draw(pdf: PDFDocument, typesetter: Typesetter, mark: Mark): void {
  pdf.save();
  if (mark.kind !== "path" && mark.matrix) pdf.transform(...mark.matrix);
  if (mark.kind === "path") drawPath(pdf, mark);
  else if (mark.kind === "picture") {
    pdf.fillOpacity(mark.opacity ?? 1).image(checkedPng(mark.png), 0, 0, { width: 1, height: 1 });
  } else if (mark.kind === "text") {
    const color = ink(mark.color);
    pdf.fillColor(...color).strokeColor(...color);
    pdf.lineJoin("round");
    typesetter.set(mark);
  } else {
    if (mark.clip) pdf.path(mark.clip).clip();
    for (const inner of mark.marks) draw(pdf, typesetter, inner);
  }
  pdf.restore();
}

/** `unset` holds the lines of text that had to be pictures. */
export async function pdfOf(scene: Scene, page: Page, title: string) {
  const [width, height] = [page.width * POINTS_PER_MM, page.height * POINTS_PER_MM];
  const info = { Title: title, Creator: "Tabwire" };
  const pdf = new PDFDocument({ size: [width, height], font: null, pdfVersion: "1.6", info });
  const typesetter = new Typesetter(pdf);
  await typesetter.load(scene);
  const written = toBlob(pdf);
  // SVG's miter limit.
  pdf.transform(width / scene.width, 0, 0, height / scene.height, 0, 0).addContent("4 M");

  // PDFKit has no call for layers. It writes a string as a name, and a String object as text.
  const layers = scene.groups.map((group, at) => {
    const layer = pdf.ref({ Type: "OCG", Name: Object(String(group.name)) });
    layer.end();
    pdf.addContent(`/OC /L${at} BDC`);
    draw(pdf, typesetter, group);
    pdf.addContent("EMC");
    return layer;
  });
  pdf.page.resources.data.Properties = Object.fromEntries(layers.map((one, at) => [`L${at}`, one]));
  pdf._root.data.OCProperties = { OCGs: layers, D: { Order: layers.toReversed() } };
  pdf.end();
  return { blob: await written, unset: [...typesetter.unset] };
}
