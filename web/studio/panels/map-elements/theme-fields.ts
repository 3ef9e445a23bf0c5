/** The fields for the frame and the house style. */

import { mapValues } from "es-toolkit";
import { html, nothing, type TemplateResult } from "lit";
import { canonical, equal, isFramed, THEME_RULES, themeIn } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import type { Studio } from "../../studio.ts";
import { choice, field, inputOf, numberField, tick, withText } from "../../widgets/fields.ts";
import { houseStyle, keepHouseStyle } from "./house-style.ts";

/** Four times the most that a logo takes, which is enough for print. */
const [WIDEST, TALLEST] = [560, 128];

async function logoFrom(file: File): Promise<string> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await image
    .decode()
    .catch(() => Promise.reject(new Error(t("That file is no picture."))))
    .finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(WIDEST / image.width, TALLEST / image.height);
  const [width, height] = [image.width * scale, image.height * scale];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  return canvas.toDataURL();
}

export function themeFields(studio: Studio): TemplateResult {
  const [own, house] = [themeIn(studio.style), houseStyle()];
  const theme = own ?? {};
  const set = (changes: object) =>
    studio.run(t("Edit the house style"), call("theme.set", changes));
  const font = (label: string, name: "font" | "titleFont", now = "sans") => {
    const fonts = { [now]: now, sans: "Noto Sans", serif: "Noto Serif" };
    return choice<string>(label, fonts, now, (chosen) => set({ [name]: chosen }));
  };
  const size = (label: string, name: "titleSize" | "textSize", usual: number) =>
    numberField(label, theme[name] ?? usual, (to) => set({ [name]: to ?? null }), { min: 8 });
  const color = (label: string, name: "background" | "color" | "accent", usual: string) =>
    field(
      label,
      html`<input type="color" .value=${canonical(theme[name]) ?? usual} @change=${withText((to) => set({ [name]: to }))} />`,
    );
  const chooseLogo = (event: Event) => {
    const [input, [file] = []] = [inputOf(event), inputOf(event).files ?? undefined];
    input.value = "";
    return file && studio.attempt(async () => set({ logo: await logoFrom(file) }));
  };
  const keep = (kept?: typeof theme) => studio.attempt(() => keepHouseStyle(studio, kept));
  const places = { top: t("Above the map"), bottom: t("Below the map"), over: t("On the map") };
  const sides = { left: t("Left"), center: t("Centre"), right: t("Right") };
  return html`<details class="theme">
    <summary>${t("Frame and house style")}</summary>
    ${tick(t("Keep the words beside the map"), isFramed(studio.style), (frame) => set({ frame }))}
    <div class="row">
      ${choice(t("Place of the heading"), places, theme.title ?? "top", (title) => set({ title }))}
      ${choice(t("Alignment"), sides, theme.align ?? "left", (align) => set({ align }))}
    </div>
    <div class="row">${font(t("Heading font"), "titleFont", theme.titleFont ?? theme.font)}${size(t("Heading size"), "titleSize", 24)}</div>
    <div class="row">${font(t("Text font"), "font", theme.font)}${size(t("Text size"), "textSize", 13)}</div>
    <div class="row">
      ${color(t("Paper"), "background", "#ffffff")}${color(t("Ink"), "color", "#1c2027")}${color(t("Accent"), "accent", "#c2362b")}
    </div>
    ${theme.logo ? html`<button @click=${() => set({ logo: null })}>${t("Remove the logo")}</button>` : field(t("Logo"), html`<input type="file" accept="image/*" @change=${chooseLogo} />`)}
    ${own ? tick(t("Start new maps in this style"), equal(own, house), (isOn) => keep(isOn ? own : undefined)) : nothing}
    ${house && !equal(own, house) ? html`<button @click=${() => set({ ...mapValues(THEME_RULES, () => null), ...house })}>${t("Apply my house style")}</button>` : nothing}
  </details>`;
}
