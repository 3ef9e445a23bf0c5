/** The basemap as a whole: a colour for each role, a dark or muted version, and its language. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Style } from "tabwire/maplibre";
import { equal, type RoleName, recoloring } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import type { Change } from "../../style-editor/changes.ts";
import { EditorPanel } from "../../style-editor/editor.ts";
import type { Binding } from "../../style-editor/fields/binding.ts";
import { menu } from "../../widgets/fields.ts";
import "../../style-editor/fields/color-field.ts";

const { recolored, roleColors } = await recoloring();

const LANGUAGES = "ar de el en es fr he hi id it ja ko nl pl pt ru sv th tr uk vi zh zh-Hant";

const titles = (): Partial<Record<RoleName, string>> => ({
  land: t("Land"),
  water: t("Water"),
  parks: t("Parks"),
  buildings: t("Buildings"),
  roads: t("Roads"),
  motorways: t("Motorways"),
  rail: t("Railways"),
  borders: t("Borders"),
  labels: t("Labels"),
});

const paintChanges = (before: Style, after: Style): Change[] =>
  after.layers.flatMap(({ id, paint = {} }, at) =>
    Object.entries(paint)
      .filter(([name, value]) => !equal(value, before.layers[at]?.paint?.[name]))
      .map(([name, value]) => ({ part: "paint" as const, layer: id, name, value })),
  );

@customElement("role-colors")
export class RoleColors extends EditorPanel {
  private known: { style: Style; colors: ReturnType<typeof roleColors> } | undefined;

  protected override render(): TemplateResult | typeof nothing {
    const { style } = this.editor;
    if (this.known?.style !== style) this.known = { style, colors: roleColors(style) };
    const { colors } = this.known;
    if (Object.keys(colors).length === 0) return nothing;
    const fields = Object.entries(titles()).map(([role, title]) => {
      const color = colors[role as RoleName];
      return color ? this.field(role, title, color) : nothing;
    });
    const version = (title: string, options: object) =>
      html`<button @click=${() => this.studio.run(title, call("await basemap.recolor", options))}>${title}</button>`;
    return html`<h3>${t("Basemap")}</h3>
      ${fields}
      <div class="actions">
        ${version(t("Make it dark"), { dark: true })}${version(t("Make it light"), { dark: false })}${version(t("Mute it"), { muted: true })}
      </div>
      ${colors.labels ? this.languages() : nothing}`;
  }

  private field(role: string, title: string, value: string): TemplateResult {
    const { editor } = this;
    const changesFor = (color: unknown): Change[] =>
      paintChanges(editor.style, recolored(editor.style, { [role]: String(color) }).style);
    const binding: Binding = {
      label: title,
      value,
      preview: (color) => editor.preview(changesFor(color)),
      set: (color) =>
        color !== undefined &&
        editor.change(
          t("Recolour {from} to {to}", { from: title, to: String(color) }),
          changesFor(color),
          call("await basemap.recolor", { [role]: color }),
        ),
    };
    return html`<div class="role"><span>${title}</span><color-field .binding=${binding}></color-field></div>`;
  }

  private languages(): TemplateResult {
    const names = new Intl.DisplayNames(document.documentElement.lang || "en", {
      type: "language",
    });
    const options = new Map([
      ["", t("Set the language of labels…")],
      ["local", t("Each place's own")],
      ...LANGUAGES.split(" ")
        .map((code): [string, string] => [code, names.of(code) ?? code])
        .sort(([, one], [, other]) => one.localeCompare(other)),
    ]);
    const set = async (code: string): Promise<void> => {
      const label = t("Language of labels: {name}", { name: options.get(code) ?? code });
      if (code) await this.studio.run(label, call("await basemap.language", code));
      this.requestUpdate();
    };
    return menu(t("Language of labels"), [...options], "", set);
  }
}
