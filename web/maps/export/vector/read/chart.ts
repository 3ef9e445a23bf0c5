/** Reads the SVG that Vega writes, which is groups, paths, lines and text, into marks. */

import { Color } from "@maplibre/maplibre-gl-style-spec";
import type { Gradient, Mark, Matrix, Point, Rgba, Text } from "../scene.ts";
import { boxPath, faded } from "../scene.ts";

export const rgbaOf = (color: string): Rgba => Color.parse(color)?.rgb ?? [0, 0, 0, 0];
export const matrixOf = ({ a, b, c, d, e, f }: DOMMatrix): Matrix => [a, b, c, d, e, f];

const numberOf = (node: Element, name: string, otherwise = 0): number =>
  Number.parseFloat(node.getAttribute(name) ?? String(otherwise));

function inherited(node: Element, name: string): string | undefined {
  return node.closest(`[${name}]`)?.getAttribute(name) ?? undefined;
}

function referred(node: Element, name: string): SVGElement | null {
  const [, id] = /^url\(#(.*)\)$/.exec(node.getAttribute(name) ?? "") ?? [];
  return id ? (node.closest("svg")?.querySelector(`#${CSS.escape(id)}`) ?? null) : null;
}

function pathDataOf(node: Element): string {
  const [x, y] = [numberOf(node, "x"), numberOf(node, "y")];
  if (node.localName === "rect")
    return boxPath(x, y, numberOf(node, "width"), numberOf(node, "height"));
  if (node.localName === "line") return `M0 0L${numberOf(node, "x2")} ${numberOf(node, "y2")}`;
  return node.getAttribute("d") ?? "";
}

/** A radial gradient is drawn as a linear one. */
function gradientOf(node: SVGGraphicsElement, source: Element, opacity: number): Gradient {
  const { x, y, width, height } = node.getBBox();
  const end = (at: number): Point => [
    x + width * numberOf(source, `x${at}`, at - 1),
    y + height * numberOf(source, `y${at}`),
  ];
  const stops = [...source.querySelectorAll("stop")].map((stop): [number, Rgba] => [
    numberOf(stop, "offset"),
    faded(rgbaOf(stop.getAttribute("stop-color") ?? ""), opacity),
  ]);
  return { from: end(1), to: end(2), stops };
}

function textsOf(node: Element, color: Rgba): Text[] {
  const size = numberOf(node, "font-size", 11);
  const isBold = /bold|[6-9]00/.test(node.getAttribute("font-weight") ?? "");
  const face = isBold
    ? "bold"
    : node.getAttribute("font-style") === "italic"
      ? "italic"
      : "regular";
  const anchor = (node.getAttribute("text-anchor") ?? "start") as Text["anchor"];
  let y = 0;
  return (node.children.length > 0 ? [...node.children] : [node]).map((line) => {
    y += numberOf(line, "dy");
    const text = line.textContent ?? "";
    return { kind: "text", text, matrix: [1, 0, 0, 1, 0, y], size, face, anchor, color };
  });
}

function marksOf(node: Element, outer: number): Mark[] {
  if (!(node instanceof SVGGraphicsElement) || node.localName === "defs") return [];
  if (node.getAttribute("display") === "none") return [];
  const opacity = outer * numberOf(node, "opacity", 1);
  const share = (name: string) => opacity * numberOf(node, `${name}-opacity`, 1);
  const ink = (name: string) => faded(rgbaOf(inherited(node, name) ?? ""), share(name));
  const [fill, color, d] = [ink("fill"), ink("stroke"), pathDataOf(node)];
  const gradient = referred(node, "fill");
  let marks: Mark[] = [];
  if (node.localName === "text") marks = textsOf(node, fill);
  else if (!d) marks = [...node.children].flatMap((child) => marksOf(child, opacity));
  else if (gradient || fill[3] > 0 || color[3] > 0) {
    const stroke = {
      ...{ color, width: numberOf(node, "stroke-width", 1) },
      ...{ cap: inherited(node, "stroke-linecap"), join: inherited(node, "stroke-linejoin") },
      dashes: node
        .getAttribute("stroke-dasharray")
        ?.match(/[\d.]+/g)
        ?.map(Number),
    };
    const paint = gradient ? gradientOf(node, gradient, share("fill")) : fill[3] ? fill : undefined;
    marks = [
      { kind: "path", d, fill: paint, stroke: color[3] && stroke.width ? stroke : undefined },
    ];
  }
  const moved = node.transform.baseVal.consolidate()?.matrix;
  const edge = referred(node, "clip-path")?.firstElementChild;
  if (marks.length === 0 || (!moved && !edge)) return marks;
  const clip = edge ? pathDataOf(edge) : undefined;
  return [{ kind: "group", marks, matrix: moved && matrixOf(moved), clip }];
}

export function chartMarks(svg: string): Mark[] {
  const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  // A shape has a box, which its gradient goes by, only in the page.
  document.body.append(root);
  try {
    return marksOf(root, 1);
  } finally {
    root.remove();
  }
}
