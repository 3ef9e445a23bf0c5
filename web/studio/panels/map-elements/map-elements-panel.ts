/** Titles, legend, tooltips, time and icons, by hand. */

import { html, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { isDataLayer, type Layer } from "tabwire/maplibre";
import { isFramed, numberText, settingsOf, tagOf, themeIn } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import { choice, datalist } from "../../widgets/fields.ts";
import { Panel } from "../../widgets/panel.ts";
import { annotationFields } from "./annotation-fields.ts";
import { layerFields } from "./layer-fields.ts";
import { projectionFields } from "./projection-fields.ts";
import { themeFields } from "./theme-fields.ts";

const LOCALES = "en-US en-GB en-IN de de-CH es fr it nl pt-BR pt-PT ja zh-Hans".split(" ");

@customElement("finish-panel")
export class MapElementsPanel extends Panel {
  @state() private layer = "";
  @state() private icons: string[] = [];

  protected override firstUpdated(): void {
    void this.studio.attempt(async () => {
      this.icons = Object.keys(await (await fetch("assets/maki.json")).json());
    });
  }

  protected override render(): TemplateResult {
    const { studio } = this;
    const { style } = studio;
    const layers = style?.layers.filter((layer) => isDataLayer(layer, style)).reverse() ?? [];
    // A drawing's legend, tooltip and slider are those of its marks, not of its outlines or labels.
    const isMain = (it: Layer) =>
      !tagOf(it).id || studio.drawings.some((one) => one.layer === it.id);
    const layer = layers.find(({ id }) => id === this.layer) ?? layers.find(isMain) ?? layers[0];
    const icons = new Set([...Object.keys(studio.map?.images ?? {}), ...this.icons]);
    const ids = layers.map(({ id }) => id);
    return html`
      ${annotationFields(studio)}
      ${this.placeField()}
      ${this.localeField()}
      ${themeFields(studio)}
      ${projectionFields(studio)}
      <hr />
      ${layer && choice(t("Data layer"), ids, layer.id, (id) => (this.layer = id))}
      ${layer ? keyed(layer.id, layerFields(studio, layer)) : html`<p class="hint">${t("Once data is on the map, its legend, tooltip and time slider are set here.")}</p>`}
      ${layer && datalist("icon-names", icons)}`;
  }

  private localeField(): TemplateResult {
    const { locale = "" } = settingsOf(this.studio.style).legend;
    const named = (tag: string): [string, string] => {
      const name = new Intl.DisplayNames([tag], { type: "language" }).of(tag);
      return [tag, `${name} · ${numberText(12345.6, tag)}`];
    };
    const tags = [...new Set([...LOCALES, locale])].filter(Boolean);
    const options = [["", t("As the interface")] as const, ...tags.map(named)];
    return choice(t("Language of numbers and dates"), options, locale, (chosen) =>
      this.studio.run(t("Edit the legend"), call("legend.set", { locale: chosen || null })),
    );
  }

  private placeField(): TemplateResult {
    const { style } = this.studio;
    const { legend: side = "top" } = themeIn(style) ?? {};
    const usual = isFramed(style) && side !== "over" ? side : "bottom-left";
    const { place = usual, hidden } = settingsOf(style).legend;
    const sides = {
      top: t("Above the map"),
      bottom: t("Below the map"),
      left: t("Left of the map"),
      right: t("Right of the map"),
    };
    const places: Record<string, string> = {
      ...sides,
      "top-left": t("Top left"),
      "top-right": t("Top right"),
      "bottom-left": t("Bottom left"),
      "bottom-right": t("Bottom right"),
      hidden: t("Hidden"),
      ...(Array.isArray(place) && { dragged: t("Where it was dragged") }),
    };
    const now = hidden ? "hidden" : Array.isArray(place) ? "dragged" : place;
    return choice(t("Legend"), places, now, (chosen) => {
      if (chosen in sides) {
        const beside = call("theme.set", { frame: null, legend: chosen });
        const code = hidden ? `${call("legend.set", { hidden: null })}\n${beside}` : beside;
        return this.studio.run(t("Edit the legend"), code);
      }
      const changes =
        chosen === "hidden"
          ? { hidden: true }
          : { hidden: null, place: chosen === "dragged" ? place : chosen };
      return this.studio.run(t("Edit the legend"), call("legend.set", changes));
    });
  }
}
