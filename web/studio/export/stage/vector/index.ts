/** Describes the map and its overlay as a scene. Loaded with the first vector export. */

import type { Map as MapLibre } from "maplibre-gl";
import type { MapSnapshot } from "tabwire/maplibre";
import type { Facts } from "../../../finish/facts.ts";
import { chartPictures } from "../../../finish/overlay/chart-pictures.ts";
import type { Sheet } from "../../../finish/overlay/draw.ts";
import { creditsOf, drawOverlay, loadFonts, wordsOf } from "../../../finish/overlay/draw.ts";
import { themeOf } from "../../../finish/overlay/pen.ts";
import { boxPath, type Group, type Mark, type Scene } from "../../vector/scene.ts";
import { type PictureOptions, withTwin } from "../picture.ts";
import { chartMarks, rgbaOf } from "./chart.ts";
import { addLayers } from "./layers.ts";
import { withGlyphKeys } from "./placed.ts";
import { recorder } from "./recorder.ts";

function addOverlay(scene: Scene, sheet: Sheet): void {
  const groups: Group[] = [];
  const begin = (name: string) => void groups.push({ kind: "group", name, marks: [] });
  const marksOf = (image: HTMLImageElement): Mark[] => {
    const chart = [...chartPictures.values()].find((one) => one.image === image);
    if (chart) return chartMarks(chart.svg);
    scene.pictures.push({ name: groups.at(-1)?.name ?? "", reason: "inset" });
    return [{ kind: "picture", png: image.src, matrix: [image.width, 0, 0, image.height, 0, 0] }];
  };
  begin("annotations");
  drawOverlay(recorder({ add: (mark) => groups.at(-1)?.marks.push(mark), marksOf }), sheet, begin);
  scene.groups.push(...groups.filter(({ marks }) => marks.length > 0));
}

export function sceneOf(
  map: MapLibre,
  snapshot: MapSnapshot,
  facts: Facts,
  options: PictureOptions,
): Promise<Scene> {
  return withGlyphKeys(map, () =>
    withTwin(map, snapshot, { ...options, ratio: 1 }, async (twin, style) => {
      const sheet = { map: twin, style, facts };
      await loadFonts([...wordsOf(sheet), creditsOf(twin, style)]);
      const { clientWidth: width, clientHeight: height } = twin.getContainer();
      const scene: Scene = { width, height, groups: [], pictures: [], replacedFonts: [] };
      if (options.contents !== "data") {
        const [d, fill] = [boxPath(0, 0, width, height), rgbaOf(themeOf(style).backdrop)];
        scene.groups.push({ kind: "group", name: "backdrop", marks: [{ kind: "path", d, fill }] });
      }
      addLayers(scene, twin);
      addOverlay(scene, sheet);
      return scene;
    }),
  );
}
