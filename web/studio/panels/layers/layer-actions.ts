/** What can be done to layers as wholes. Each is one step of the history. */

import type { Layer, Style } from "tabwire/maplibre";
import { freeName } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import { duplicateCode, isHidden, moveCode, nudgeCode } from "../../style-editor/changes.ts";
import { type Editor, idsOf, nameOf } from "../../style-editor/editor.ts";

const named = (layers: Layer[]) => ({ name: nameOf(layers) });

export function toggleVisibility(editor: Editor, layers = editor.selected): void {
  if (layers.length === 0) return;
  const show = layers.every(isHidden);
  const value = show ? "visible" : "none";
  void editor.change(
    show ? t("Show {name}", named(layers)) : t("Hide {name}", named(layers)),
    layers.map(({ id }) => ({ part: "layout", layer: id, name: "visibility", value })),
  );
}

export function nudge(editor: Editor, direction: 1 | -1): void {
  const layers = editor.selected;
  if (layers.length === 0) return;
  void editor.run(t("Move {name}", named(layers)), (style) =>
    nudgeCode(idsOf(style.layers), idsOf(layers), direction),
  );
}

/** Puts the selected layers under the one that is now at `index` from the bottom. */
export function moveTo(editor: Editor, index: number): void {
  const layers = editor.selected;
  const code = moveCode(idsOf(editor.style.layers), idsOf(layers), index);
  void editor.run(t("Move {name}", named(layers)), () => code);
}

export async function duplicate(editor: Editor): Promise<void> {
  const layers = editor.selected;
  const copies: string[] = [];
  const write = (style: Style): string => {
    const order = idsOf(style.layers);
    const lines = layers.map(({ id }) => {
      const copy = freeName(`${id}-copy`, (name) => order.includes(name) || copies.includes(name));
      copies.push(copy);
      return duplicateCode(id, copy, order[order.indexOf(id) + 1]);
    });
    return lines.join("\n");
  };
  if (await editor.run(t("Duplicate {name}", named(layers)), write)) editor.select(copies);
}

export function remove(editor: Editor): void {
  const layers = editor.selected;
  editor.select([]);
  void editor.run(t("Delete {name}", named(layers)), () =>
    layers.map(({ id }) => call("map.removeLayer", id)).join("\n"),
  );
}
