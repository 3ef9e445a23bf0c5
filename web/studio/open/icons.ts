/** Takes a person's SVG or PNG as an icon. Only its pixels go on: an SVG's markup never does. */

import { errorOf } from "tabwire/facts";
import { loadPicture, t } from "tabwire/ui";
import { factError } from "../codes.ts";
import type { Studio } from "../studio.ts";
import { checkSvg } from "./svg-limits.ts";

const RATIO = 4;
const LONGER_SIDE = 24 * RATIO;

async function pictureIn(file: File): Promise<HTMLImageElement> {
  const isSvg = /\.svg$/i.test(file.name);
  if (isSvg) await checkSvg(file);
  return loadPicture(new Blob([file], { type: isSvg ? "image/svg+xml" : "image/png" }));
}

export async function openIcon(studio: Studio, file: File): Promise<string[]> {
  const { name } = file;
  const image = await pictureIn(file).catch((error: Error) => {
    if (error instanceof RangeError) throw factError("file-unreadable", { name, cause: error });
    throw new Error(t("{name} is not a picture that the browser can read.", { name }));
  });
  const sides = [image.naturalWidth || 1, image.naturalHeight || 1];
  const [width = 1, height = 1] = sides.map((side) =>
    Math.ceil((side / Math.max(...sides)) * LONGER_SIDE),
  );
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  if (context) context.imageSmoothingQuality = "high";
  context?.drawImage(image, 0, 0, width, height);

  const id = `own-${name
    .replace(/\.\w+$/, "")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .toLowerCase()}`;
  const code = [
    `const id = ${JSON.stringify(id)};`,
    `const png = await (await fetch(${JSON.stringify(canvas.toDataURL())})).blob();`,
    "if (map.hasImage(id)) map.removeImage(id);",
    `map.addImage(id, await createImageBitmap(png), { pixelRatio: ${RATIO} });`,
  ];
  const report = await studio.session.run(code.join("\n"), {
    label: t("Open {name}", { name }),
    spared: true,
  });
  if (report.error) throw errorOf(report);
  return [t("{name} is now the icon {id}.", { name, id })];
}
