/** Puts another style or another set of tiles under the data layers. */

import { omitBy } from "es-toolkit";
import { LngLatBounds } from "maplibre-gl";
import { equal } from "../../library/runtime/compare.ts";
import { withDataLayers } from "../adapter/data-layers.ts";
import type { AdaptedMap } from "../adapter/index.ts";
import {
  addressOf,
  assertStyle,
  isDataLayer,
  type Source,
  type Style,
  setMetadata,
} from "../adapter/style.ts";
import { fetchStyle } from "../adapter/style-file.ts";
import { factError } from "../codes.ts";
import { specificationsIn } from "../drawing/stored.ts";
import { withBuiltIns } from "../export/style/stock-style.ts";
import { guidesOf, withGuides } from "../projections/guides.ts";
import { withAbsoluteAddresses } from "../style/addresses.ts";
import { styleOf } from "../style/live.ts";
import type { Archives, Survey } from "../tiles/pmtiles.ts";
import { builtInStyle, LOOKS } from "./built-in.ts";
import { DELETED, editedLayers, lookOf, originOf, withLook, withStrongLabels } from "./edits.ts";
import { ONLINE } from "./online.ts";
import { type Brought, broughtBy, withoutBrought } from "./opened-style.ts";
import {
  isBasemap,
  isStandIn,
  leadsNowhere,
  ownAddressOf,
  pointedAt,
  sourcesFitting,
  withStandIns,
} from "./pmtiles-styles.ts";

/** A source that was pointed at an archive. */
export interface Repointing {
  source: string;
  archive: string;
}

export interface UseOptions {
  /** Carries changes to the built-in basemap over to another of its looks. */
  keepEdits?: boolean;
}

const BLANK: Style = {
  version: 8,
  sources: {},
  layers: [{ id: "background", type: "background", paint: { "background-color": "#f7f5ef" } }],
};

export class Basemaps {
  /** What came with the style that was opened last, and so leaves when another is opened. */
  brought: Brought | undefined;

  constructor(
    private readonly adapted: AdaptedMap,
    private readonly archives: Archives,
  ) {}

  read(): Style {
    return styleOf(this.adapted.object);
  }

  /** Gives the ids of the built-in basemap's layers whose changes are gone. */
  async use(choice: unknown, options?: UseOptions): Promise<string[]> {
    const current = this.read();
    const [from, to] = [lookOf(current), LOOKS.find((name) => name === choice)];
    if (options?.keepEdits && from && to) {
      this.adapted.open(withLook(current, from, to));
      return [];
    }
    await this.replace(choice);
    if (!from) return [];
    const replaced = editedLayers(current, this.read());
    return editedLayers(originOf(current), current).filter((id) => replaced.includes(id));
  }

  /** A source that is gone may lend its name to the person's own data. */
  forgetRemoved(): void {
    const { brought } = this;
    const sources = brought?.sources.filter((id) => this.adapted.object.getSource(id));
    if (brought && sources && !equal(sources, brought.sources))
      this.brought = { ...brought, sources };
  }

  private async replace(choice: unknown): Promise<void> {
    if (typeof choice !== "string") return this.swap(choice);
    const look = LOOKS.find((name) => name === choice);
    if (look) {
      const current = this.read();
      const plain = withGuides(builtInStyle(look), guidesOf(current));
      const isDrawnOn = Object.keys(specificationsIn(current)).length > 0;
      return this.swap(isDrawnOn ? withStrongLabels(plain) : plain);
    }
    const address = ONLINE.get(choice)?.url ?? choice.replace(/^pmtiles:\/\//, "");
    if (!/^https?:\/\//i.test(address)) {
      const names = [...LOOKS, ...ONLINE.keys()].join(", ");
      throw new TypeError(`There is no basemap "${choice}". Give a URL, or one of: ${names}.`);
    }
    if (/^pmtiles:|\.pmtiles($|\?)/i.test(choice)) {
      return void (await this.openTiles(`pmtiles://${address}`));
    }
    const style = await fetchStyle(address);
    assertStyle(style);
    this.swap(withAbsoluteAddresses(style, address));
  }

  /** Opens the person's own style. Tiles that were waiting for one serve it, where they fit. */
  async openStyle(given: unknown, address?: string): Promise<Repointing[]> {
    assertStyle(given);
    const present = this.read();
    const current = withoutBrought(present, this.brought);
    const waiting = current.layers
      .filter(isStandIn)
      .map(({ source = "" }) => addressOf(current.sources[source]));
    const repointings: Repointing[] = [];
    const serving: Survey[] = [];
    let style = withBuiltIns(address ? withAbsoluteAddresses(given, address) : given);
    for (const url of new Set([...waiting, ...this.archives.addresses()])) {
      const survey = await this.archives.survey(url).catch(() => undefined);
      if (!survey) continue;
      const replaced = Object.values(present.sources)
        .filter((source) => addressOf(source) === url)
        .map(ownAddressOf);
      const ids = sourcesFitting(style, survey).filter(
        (id) =>
          !repointings.some(({ source }) => source === id) &&
          (waiting.includes(url) ||
            leadsNowhere(style.sources[id]) ||
            replaced.includes(addressOf(style.sources[id]))),
      );
      style = pointedAt(style, ids, url);
      repointings.push(...ids.map((source) => ({ source, archive: survey.name })));
      if (ids.length > 0) serving.push(survey);
    }
    // A saved map brings its own data layers back, and they replace their namesakes.
    const own = style.layers.filter((layer) => isDataLayer(layer, style)).map(({ id }) => id);
    const layers = current.layers.filter((layer) => {
      const address = addressOf(current.sources[layer.source ?? ""]);
      const isServed = isStandIn(layer) && serving.some(({ url }) => url === address);
      return !own.includes(layer.id) && !isServed;
    });
    this.swap(style, { ...current, layers });
    this.brought = broughtBy(style);
    this.lookAs(style);
    for (const survey of serving) this.bringIntoView(survey);
    return repointings;
  }

  /** Whether these tiles fit no source, and are too many layers to be data. */
  wouldReplace(survey: Survey): boolean {
    return isBasemap(survey) && sourcesFitting(this.read(), survey).length === 0;
  }

  /** With `asData`, tiles that would have become the basemap are laid over it. */
  async openTiles(url: string, asData = false): Promise<Repointing[]> {
    const survey = await this.archives.survey(url);
    this.reload([url]);
    const current = this.read();
    const ids = sourcesFitting(current, survey);
    if (ids.length > 0) this.adapted.open(pointedAt(current, ids, url));
    else if (isBasemap(survey) && !asData) this.swap(withStandIns(BLANK, survey));
    else if (survey.raster || survey.layers.length > 0)
      this.adapted.open(withStandIns(current, survey, true));
    else throw factError("tiles-unlisted", { name: survey.name });
    this.bringIntoView(survey, ids.length === 0);
    return ids.map((source) => ({ source, archive: survey.name }));
  }

  /** Makes the sources at these addresses anew, which also clears what went wrong with them. */
  reload(addresses: string[]): void {
    if (addresses.length === 0) return;
    const style = this.read();
    const isStale = (source: Source) =>
      source.type !== "geojson" && addresses.includes(addressOf(source));
    if (!Object.values(style.sources).some(isStale)) return;
    this.adapted.open({ ...style, sources: omitBy(style.sources, isStale) });
    this.adapted.open(style);
  }

  /** Asks again for what failed to load, as after its host was allowed. */
  retry(): void {
    const map = this.adapted.object;
    const style = this.read();
    const failed = this.adapted.troubles().map(({ source }) => source);
    const { glyphs, ...rest } = style;
    this.adapted.open({ ...rest, sources: omitBy(style.sources, (_, id) => failed.includes(id)) });
    this.adapted.open(style);
    if (style.sprite) map.setSprite(style.sprite as string);
  }

  private swap(basemap: unknown, current = this.read()): void {
    assertStyle(basemap);
    const style = withDataLayers(basemap, setMetadata({ ...current }, DELETED));
    this.adapted.open(style);
    const tiled = Object.values(style.sources).filter(({ type }) => type !== "geojson");
    this.archives.keepOnly(tiled.map(addressOf));
  }

  private lookAs({ center, zoom, bearing, pitch }: Style): void {
    const number = (value: unknown): number => (Number.isFinite(value) ? Number(value) : 0);
    if (!Array.isArray(center) || Math.abs(number(center[1])) > 90) return;
    this.adapted.object.jumpTo({
      center: [number(center[0]), number(center[1])],
      zoom: number(zoom),
      bearing: number(bearing),
      pitch: number(pitch),
    });
  }

  private bringIntoView(
    { bounds: [west, south, east, north], minZoom }: Survey,
    always = false,
  ): void {
    const map = this.adapted.object;
    if (!(west < east && south < north)) return;
    const bounds = new LngLatBounds([west, Math.max(south, -85), east, Math.min(north, 85)]);
    if (!always && map.getZoom() >= minZoom && bounds.contains(map.getCenter())) return;
    const zoom = Math.max(minZoom, map.cameraForBounds(bounds)?.zoom ?? 0);
    map.jumpTo({ center: bounds.getCenter(), zoom });
  }
}
