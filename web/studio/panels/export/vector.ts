/** The shell's part in a vector export: it writes the stage's scene, and says what is no vector. */

import {
  LONGEST_MM,
  type Page,
  PIXELS_PER_MM,
  type PictureOptions,
  pdfOf,
  type Scene,
  SHORTEST_MM,
  svgOf,
} from "tabwire/maps/export";
import { t } from "tabwire/ui";
import type { Studio } from "../../studio.ts";
import { titleOf } from "./files.ts";

export type VectorFormat = "svg" | "pdf";

export interface VectorOptions {
  /** Left out, it is the map's size on the screen. */
  page?: Page | null;
  contents?: PictureOptions["contents"];
}

const listed = (names: string[]): string =>
  names.slice(0, 5).join(", ") + (names.length > 5 ? ", …" : "");

function notesOn({ pictures, replacedFonts }: Scene): string[] {
  const notes = pictures.map(
    ({ name, reason }) =>
      ({
        pixels: t("“{name}” is embedded as a picture, since it is made of pixels.", { name }),
        depth: t("“{name}” is embedded as a picture, since it is in 3D.", { name }),
        effect: t("“{name}” is embedded as a picture, for its blur, pattern or blend.", { name }),
        icons: t("The icons of “{name}” are embedded as pictures.", { name }),
      })[reason],
  );
  if (replacedFonts.length > 0)
    notes.push(t("Noto Sans stands in for {fonts}.", { fonts: listed(replacedFonts) }));
  return notes;
}

/** The map is drawn once, however many formats are asked for. */
export async function vectorFiles(
  studio: Studio,
  formats: VectorFormat[],
  { page, contents }: VectorOptions = {},
): Promise<{ blobs: Blob[]; notes: string[] }> {
  if (page && ![page.width, page.height].every((mm) => mm >= SHORTEST_MM && mm <= LONGEST_MM))
    throw new RangeError(t("Each side of a page is from 30 to 1200 mm."));
  const size = page && { width: page.width * PIXELS_PER_MM, height: page.height * PIXELS_PER_MM };
  const scene = await studio.call("exportScene", { ...size, contents });
  const sheet = page ?? {
    width: scene.width / PIXELS_PER_MM,
    height: scene.height / PIXELS_PER_MM,
  };
  const [title, notes] = [titleOf(studio), notesOn(scene)];
  const write = async (format: VectorFormat): Promise<Blob> => {
    if (format === "svg") return svgOf(scene, sheet, title);
    const { blob, unset } = await pdfOf(scene, sheet, title);
    const texts = listed(unset);
    if (texts)
      notes.push(t("The PDF has no font for these, so they are pictures: {texts}", { texts }));
    return blob;
  };
  return { blobs: await Promise.all(formats.map(write)), notes };
}
