/** The tables of a saved web page. It is only parsed: nothing in it runs or loads. */

import { DomUtils, parseDocument } from "htmlparser2";
import { factError } from "../../codes.ts";
import { Sheet } from "../layout/sheet.ts";
import { LIMITS } from "../limits.ts";
import type { SheetPart, Source } from "../source.ts";

type Element = ReturnType<typeof DomUtils.findAll>[number];
type Node = Element["children"][number];

function shownText(node: Node): string {
  if (node.type === "text") return node.data;
  if (!("attribs" in node) || /^(script|style)$/.test(node.name)) return "";
  if ("hidden" in node.attribs || /display: ?none/.test(node.attribs.style ?? "")) return "";
  const text = node.children.map(shownText).join("");
  // Run together with its number, a footnote's digit would change the value.
  if (
    node.name === "sup" &&
    /^\d+$/.test(text) &&
    /\d$/.test(node.prev ? shownText(node.prev) : "")
  ) {
    return `[${text}]`;
  }
  return /^(br|p|div|li)$/.test(node.name) ? ` ${text} ` : text;
}

const cellText = (node: Node) => shownText(node).replace(/\s+/g, " ").trim();

function sheetOf(table: Element): Sheet {
  const sheet = new Sheet();
  const rows = DomUtils.getElementsByTagName("tr", table);
  const span = (text: string | undefined, most: number) =>
    Math.min(Number.parseInt(text ?? "", 10) || 1, most);
  /** By column: the last line that a cell from above covers. */
  const covered: number[] = [];
  for (const [at, row] of rows.entries()) {
    const line = at + 1;
    const cells: string[] = [];
    let field = 0;
    for (const cell of DomUtils.findAll(
      ({ name }) => name === "td" || name === "th",
      row.children,
    )) {
      while ((covered[field] ?? 0) >= line) field++;
      cells[field] = cellText(cell);
      const last = at + span(cell.attribs.rowspan, rows.length);
      if (last > line) sheet.merges.push({ field, first: line, last });
      for (let left = span(cell.attribs.colspan, 1000); left > 0; left--) covered[field++] = last;
    }
    sheet.addCells(cells, line);
  }
  return sheet;
}

export function read(text: string): Source {
  const parts: Required<SheetPart>[] = [];
  let heading = "";
  for (const element of DomUtils.findAll(
    ({ name }) => /^(h\d|table)$/.test(name),
    parseDocument(text).children,
  )) {
    if (element.name !== "table") heading = cellText(element);
    // A table that holds another lays out the page.
    else if (DomUtils.getElementsByTagName("table", element.children).length === 0) {
      const sheet = sheetOf(element);
      if (sheet.rows < 2 || sheet.buffers.length < 2) continue;
      const [caption] = DomUtils.getElementsByTagName("caption", element);
      const title = ((caption && cellText(caption)) || heading).slice(0, 80);
      const isFree = title && parts.every(({ name }) => name !== title);
      parts.push({ name: isFree ? title : `${title || "Table"} ${parts.length + 1}`, sheet });
      if (parts.length > LIMITS.tables) break;
    }
  }
  if (parts.length === 0) throw factError("is-web-page");
  return { format: "html", parts, sheets: parts.map(({ name }) => name) };
}
