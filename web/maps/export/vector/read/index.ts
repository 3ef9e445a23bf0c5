/** Describes the map and its overlay as a scene. Loaded with the first vector export. */

import { compact, union, unionBy, without } from "es-toolkit";
import type { Map as MapLibre } from "maplibre-gl";
import type { MapSnapshot } from "../../../adapter/snapshot.ts";
import type { Style } from "../../../adapter/style.ts";
import { insetPictures } from "../../../annotations/insets/box.ts";
import { withInsetMap } from "../../../annotations/insets/render.ts";
import { chartPictures } from "../../../charts/box.ts";
import { withGlyphKeys } from "../../../internals/symbols.ts";
import { sheetOf } from "../../../overlay/compose.ts";
import { drawOverlay } from "../../../overlay/draw.ts";
import { themeOf } from "../../../overlay/pen.ts";
import { settingsOf } from "../../../overlay/settings.ts";
import type { Sheet } from "../../../overlay/sheet.ts";
import { logoOf } from "../../../theme/logo.ts";
import { type PictureOptions, partOf, type Visible, withMapCopy } from "../../picture.ts";
import { culled } from "../cull.ts";
import { boxPath, type Group, type Mark, type Matrix, type Scene, textsIn } from "../scene.ts";
import { recorder } from "./canvas.ts";
import { chartMarks, rgbaOf } from "./chart.ts";
import { addLayers } from "./layers.ts";

/** `backdrop` is the style that gives its colour. Without one, what no layer covers is clear. */
async function mapScene(map: MapLibre, backdrop: Style | undefined): Promise<Scene> {
  const { clientWidth: width, clientHeight: height } = map.getContainer();
  const scene: Scene = { width, height, groups: [], pictures: [], replacedFonts: [] };
  if (backdrop) {
    const [d, fill] = [boxPath(0, 0, width, height), rgbaOf(themeOf(backdrop).backdrop)];
    scene.groups.push({ kind: "group", name: "backdrop", marks: [{ kind: "path", d, fill }] });
  }
  await addLayers(scene, map);
  return { ...scene, groups: culled(scene) };
}

/** What to draw in place of each image of the overlay: the charts and the insets. */
async function standIns(scene: Scene, snapshot: MapSnapshot, style: Style) {
  const marks = new Map<HTMLImageElement, Mark[]>();
  for (const annotation of settingsOf(style).annotations) {
    const [chart, image] = [chartPictures.get(annotation.id), insetPictures.get(annotation.id)];
    if (chart) marks.set(chart.image, chartMarks(chart.svg));
    if (!image) continue;
    const inset = await withInsetMap(snapshot, annotation, (copy) => mapScene(copy, style));
    const [clip, scale] = [boxPath(0, 0, inset.width, inset.height), image.width / inset.width];
    const matrix: Matrix = [scale, 0, 0, scale, 0, 0];
    marks.set(image, [{ kind: "group", matrix, clip, marks: inset.groups }]);
    scene.pictures = unionBy(scene.pictures, inset.pictures, ({ name }) => name);
    scene.replacedFonts = union(scene.replacedFonts, inset.replacedFonts);
  }
  return marks;
}

function overlayOf(sheet: Sheet, images: Map<HTMLImageElement, Mark[]>): Group[] {
  const groups: Group[] = [];
  const begin = (name: string) => void groups.push({ kind: "group", name, marks: [] });
  for (const image of compact([...(sheet.markers?.images ?? []), logoOf(sheet.style)])) {
    const matrix: Matrix = [image.width, 0, 0, image.height, 0, 0];
    images.set(image, [{ kind: "picture", png: image.src, matrix }]);
  }
  begin("annotations");
  drawOverlay(
    recorder((mark) => groups.at(-1)?.marks.push(mark), images),
    sheet,
    begin,
  );
  return groups;
}

export function sceneOf(
  map: MapLibre,
  snapshot: MapSnapshot,
  visible: Visible,
  options: PictureOptions,
): Promise<Scene> {
  const style = partOf(visible.style, options.contents ?? "all");
  return withGlyphKeys(map, () =>
    withMapCopy(map, snapshot, visible, { ...options, ratio: 1 }, async (copy) => {
      const sheet = await sheetOf(copy, style, visible.facts);
      const scene = await mapScene(copy, options.contents === "data" ? undefined : style);
      const groups = overlayOf(sheet, await standIns(scene, snapshot, style));
      scene.groups.push(...culled({ ...scene, groups }));
      const fonts = [...textsIn(groups)].flatMap((text) => text.fonts ?? []);
      scene.replacedFonts = union(scene.replacedFonts, without(fonts, "Noto Serif"));
      return scene;
    }),
  );
}
