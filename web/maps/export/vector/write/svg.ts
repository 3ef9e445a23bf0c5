/** Writes a scene as SVG. Every value is escaped, and every element and attribute is named here. */

import { escape as escaped } from "es-toolkit";
import { base64Of } from "../../../images.ts";
import type { Page } from "../page.ts";
import type {
  Gradient,
  Group,
  Mark,
  Matrix,
  Picture,
  Rgba,
  Scene,
  Stroke,
  Text,
} from "../scene.ts";
import { checkedPng, rounded } from "../scene.ts";
import { familyList, fontsOf } from "./fonts.ts";

type Attributes = Record<string, string | number | false | undefined>;

/** XML has no way to write these. */
const FORBIDDEN = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const safe = (value: unknown): string => escaped(String(value).replace(FORBIDDEN, "\ufffd"));

function element(name: string, attributes: Attributes, inner = ""): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([key, value]) => ` ${key}="${safe(value)}"`);
  return `<${name}${written.join("")}${inner ? `>${inner}</${name}>` : "/>"}\n`;
}

function inked([red, green, blue, alpha]: Rgba, color: string, opacity: string): Attributes {
  const bytes = [red, green, blue].map((part) => Math.round(part * 255).toString(16));
  return {
    [color]: `#${bytes.map((byte) => byte.padStart(2, "0")).join("")}`,
    [opacity]: alpha < 1 && rounded(alpha, 1000),
  };
}

const stroked = ({ color, width, cap, join, dashes }: Stroke): Attributes => ({
  ...inked(color, "stroke", "stroke-opacity"),
  "stroke-width": rounded(width, 1000),
  "stroke-linecap": cap !== "butt" && cap,
  "stroke-linejoin": join !== "miter" && join,
  "stroke-dasharray": dashes?.map((dash) => rounded(dash)).join(" "),
});

const transform = (matrix?: Matrix) =>
  matrix && `matrix(${matrix.map((part, at) => rounded(part, at < 4 ? 1e4 : 100)).join(" ")})`;

class Writer {
  readonly definitions: string[] = [];
  private readonly ids = new Set<string>();
  private readonly pictures = new Map<string, string>();

  write(mark: Mark): string {
    if (mark.kind === "group") return this.group(mark);
    if (mark.kind === "text") return this.text(mark);
    if (mark.kind === "picture") return this.picture(mark);
    const { d, fill, stroke } = mark;
    const filled = Array.isArray(fill)
      ? inked(fill, "fill", "fill-opacity")
      : { fill: fill ? this.gradient(fill) : "none" };
    return element("path", { ...filled, ...(stroke && stroked(stroke)), d });
  }

  private freeId(name: string): string {
    const stem = name.replace(/[^\p{L}\p{Nd}_.-]+/gu, "_").replace(/^(?![\p{L}_])/u, "_");
    const id = this.ids.has(stem) ? this.freeId(`${stem}-${this.ids.size}`) : stem;
    this.ids.add(id);
    return id;
  }

  private define(name: string, attributes: Attributes, inner?: string): string {
    const id = this.freeId(`${name}-${this.definitions.length}`);
    this.definitions.push(element(name, { id, ...attributes }, inner));
    return `#${id}`;
  }

  /** Figma and Illustrator name a group by its id, and Inkscape by its label. */
  private group({ name, matrix, clip, marks }: Group): string {
    const attributes = {
      id: name && this.freeId(name),
      "inkscape:label": name,
      transform: transform(matrix),
      "clip-path": clip && `url(${this.define("clipPath", {}, element("path", { d: clip }))})`,
    };
    return element("g", attributes, `\n${marks.map((mark) => this.write(mark)).join("")}`);
  }

  private text(mark: Text): string {
    const { text, matrix, size, face, anchor, spacing, color, halo } = mark;
    const paint = halo
      ? { fill: "none", ...stroked({ color, width: halo, join: "round" }), "aria-hidden": "true" }
      : inked(color, "fill", "fill-opacity");
    const attributes = {
      transform: transform(matrix),
      "font-family": mark.fonts && familyList(mark.fonts),
      "font-size": rounded(size),
      "font-weight": face === "bold" && face,
      "font-style": face === "italic" && face,
      "text-anchor": anchor !== "start" && anchor,
      "letter-spacing": spacing ? rounded(spacing) : undefined,
    };
    // Unicode's embedding marks, since not every program heeds the `direction` attribute.
    const line = mark.isRightToLeft ? `\u202b${text}\u202c` : text;
    return element("text", { ...attributes, ...paint }, safe(line));
  }

  private picture({ png, matrix, opacity = 1 }: Picture): string {
    const image = { width: 1, height: 1, preserveAspectRatio: "none" };
    const address =
      this.pictures.get(png) ?? this.define("image", { ...image, "xlink:href": checkedPng(png) });
    this.pictures.set(png, address);
    const placing = { transform: transform(matrix), opacity: opacity < 1 && opacity };
    return element("use", { "xlink:href": address, ...placing });
  }

  private gradient({ from: [x1, y1], to: [x2, y2], stops }: Gradient): string {
    const inner = stops.map(([offset, color]) =>
      element("stop", { offset, ...inked(color, "stop-color", "stop-opacity") }),
    );
    const line = { gradientUnits: "userSpaceOnUse", x1, y1, x2, y2 };
    return `url(${this.define("linearGradient", line, inner.join(""))})`;
  }
}

async function fontFaces(scene: Scene): Promise<string> {
  const rules = [...(await fontsOf(scene))].map(
    async ([{ family, face, range }, blob]) =>
      `@font-face{font-family:"${family}";font-weight:${face === "bold" ? 700 : 400};` +
      `font-style:${face === "italic" ? face : "normal"};unicode-range:${range};` +
      `src:url(data:font/woff;base64,${await base64Of(blob)})}`,
  );
  return (await Promise.all(rules)).join("\n");
}

export async function svgOf(scene: Scene, page: Page, title: string): Promise<Blob> {
  const writer = new Writer();
  const body = scene.groups.map((group) => writer.write(group));
  const attributes = {
    xmlns: "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
    width: `${rounded(page.width)}mm`,
    height: `${rounded(page.height)}mm`,
    viewBox: `0 0 ${scene.width} ${scene.height}`,
    preserveAspectRatio: "none",
    "font-family": familyList(),
    "xml:space": "preserve",
  };
  const definitions = element("style", {}, await fontFaces(scene)) + writer.definitions.join("");
  const inner = [element("title", {}, safe(title)), element("defs", {}, definitions), ...body];
  const text = element("svg", attributes, `\n${inner.join("")}`);
  return new Blob(['<?xml version="1.0" encoding="UTF-8"?>\n', text]);
}
