/** The picker of projections. */

import { html, nothing, type TemplateResult } from "lit";
import {
  ALBERS_USA,
  builtInSourceOf,
  GUIDES,
  guidesOf,
  nameIn,
  planeSpecOf,
  storedIn,
} from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { call } from "../../edit-code.ts";
import type { Studio } from "../../studio.ts";
import { choice, textField, tick } from "../../widgets/fields.ts";

export function projectionFields(studio: Studio): TemplateResult {
  const { style } = studio;
  const project = (...given: unknown[]) =>
    studio.run(t("Change the projection"), `await ${call("geo.project", ...given)}`);
  const names: Record<string, string> = {
    mercator: t("Mercator"),
    auto: t("Equal areas, fitted to the data"),
    "equal-earth": t("World (Equal Earth)"),
    pacific: t("World, centred on the Pacific"),
    [ALBERS_USA]: t("United States, with insets"),
    globe: t("Globe"),
  };
  const plane = style && planeSpecOf(style);
  const name = plane || nameIn(style) === "globe" ? nameIn(style) : "mercator";
  const { center } = storedIn(style) ?? {};
  const now = name === "equal-earth" && Math.abs(center ?? 0) >= 140 ? "pacific" : name;
  const isOther = !Object.hasOwn(names, now);
  const pick = (chosen: string) =>
    chosen === "pacific" ? project("equal-earth", { center: "pacific" }) : project(chosen);
  const hasGuides = style && builtInSourceOf(style) && plane?.definition !== ALBERS_USA;
  const labels = { graticule: t("Graticule"), outline: t("Outline of the world") };
  const guides = hasGuides
    ? GUIDES.map((guide) =>
        tick(labels[guide], guidesOf(style)[guide], (isOn) => project({ [guide]: isOn })),
      )
    : nothing;
  return html`
    ${choice(t("Projection"), { ...names, ...(isOther && { [now]: t("Other, by its code") }) }, now, pick)}
    ${textField(t("Another projection: an EPSG code or a PROJ string"), isOther ? now : "", (code) => code && project(code), "EPSG:3035")}
    ${guides}`;
}
