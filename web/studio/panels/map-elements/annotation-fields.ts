/** The fields for titles, notes and the scale bar. */

import { round } from "es-toolkit";
import { html, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import plusIcon from "lucide-static/icons/plus.svg?raw";
import trashIcon from "lucide-static/icons/trash-2.svg?raw";
import { type Annotation, freeName, settingsOf } from "tabwire/maps/style";
import { icon, iconButton, t } from "tabwire/ui";
import { call, literal } from "../../edit-code.ts";
import type { Studio } from "../../studio.ts";
import { editorOf } from "../../style-editor/editor.ts";
import { choice, field, textField, tick } from "../../widgets/fields.ts";

type Kind = Annotation["type"];

const kindNames = (): Record<Kind, string> => ({
  title: t("Title"),
  subtitle: t("Subtitle"),
  source: t("Source line"),
  note: t("Note"),
  marker: t("Marker"),
  arrow: t("Arrow"),
  scale: t("Scale bar"),
  chart: t("Chart"),
  north: t("North arrow"),
  inset: t("Inset"),
  locator: t("Locator map"),
  "html-marker": t("Marker"),
  popup: t("Popup"),
});

export function annotationFields(studio: Studio): TemplateResult {
  const all = (): Annotation[] => settingsOf(studio.style).annotations;
  const names = kindNames();
  const edit = (type: Kind, write: () => string) =>
    editorOf(studio).run(t("Edit: {name}", { name: names[type] }), write);
  const first = (type: Kind) => all().find((annotation) => annotation.type === type);
  const freeId = (type: Kind): string => freeName(type, (id) => all().some((one) => one.id === id));

  /** Sets the map's one annotation of a kind or, without fields, removes it. */
  const setOnly = (type: Kind, fields?: Partial<Annotation>): unknown =>
    edit(type, () => {
      const id = first(type)?.id;
      if (fields) return call("annotations.set", id ?? freeId(type), { type, ...fields });
      return id === undefined ? "" : call("annotations.remove", id);
    });

  const add = (type: Kind): unknown => {
    const { center = [0, 0], zoom = 0 } = studio.map?.camera ?? {};
    const near = (pixels: number): number[] => {
      const degrees = (pixels * 360) / (512 * 2 ** zoom);
      return [round(center[0] - degrees, 5), round(Math.min(85, center[1] + degrees / 2), 5)];
    };
    const fields = {
      type,
      text: names[type],
      at: near(0),
      ...(type === "arrow" && { from: near(70) }),
    };
    return edit(type, () => call("annotations.set", freeId(type), fields));
  };

  /** Of a place by its name, so that the code says what the person did. */
  const addInset = ({ target }: { target: HTMLInputElement }): void => {
    const name = literal(target.value.trim());
    const fields = `{type: "inset", text: ${name}, bounds: (await geo.search(${name})).bounds}`;
    if (target.value.trim())
      void edit("inset", () => `annotations.set(${literal(freeId("inset"))}, ${fields});`);
    target.value = "";
  };

  const fixed = ["title", "subtitle", "source"] as const;
  const fixedIds = fixed.map((type) => first(type)?.id);
  const others = all().filter(
    ({ id, type }) => !/^(scale|north|locator)$/.test(type) && !fixedIds.includes(id),
  );
  const scale = first("scale");
  const units = { none: t("None"), km: t("Kilometres"), miles: t("Miles") };
  return html`
    ${fixed.map((type) =>
      textField(names[type], first(type)?.text, (text) =>
        setOnly(type, text ? { text } : undefined),
      ),
    )}
    ${repeat(
      others,
      ({ id }) => id,
      ({ id, type, text }) => html`<div class="row ends">
        ${/^(chart|html-marker|popup)$/.test(type) ? html`<span class="gap">${names[type]}: ${id}</span>` : textField(names[type], text, (text) => edit(type, () => call("annotations.set", id, { text })))}
        ${iconButton(trashIcon, t("Remove {name}", { name: id }), () => edit(type, () => call(type === "chart" ? "charts.remove" : "annotations.remove", id)))}
      </div>`,
    )}
    <div class="row adding">
      ${(["note", "marker", "arrow"] as const).map(
        (type) => html`<button @click=${() => add(type)}>${icon(plusIcon)}${names[type]}</button>`,
      )}
    </div>
    <p class="hint">${t("Drag any of these, and the legend, on the map.")}</p>
    ${choice(names.scale, units, scale ? (scale.miles ? "miles" : "km") : "none", (unit) =>
      setOnly("scale", unit === "none" ? undefined : { miles: unit === "miles" }),
    )}
    ${(["north", "locator"] as const).map((type) =>
      tick(names[type], Boolean(first(type)), (isOn) => setOnly(type, isOn ? {} : undefined)),
    )}
    ${field(t("Add an inset of a place"), html`<input placeholder="Hawaii" @change=${addInset} />`)}`;
}
