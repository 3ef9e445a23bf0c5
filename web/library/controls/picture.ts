/** Loads a person's picture. Its size is known from its header, before it is decoded. */

import { t } from "./words.ts";

const MOST_MEGAPIXELS = 64;
const MOST_MEGABYTES = 32;

/**
 * @experimental Throws a RangeError if it is too large, and a TypeError if it is no picture.
 * @example context.drawImage(await loadPicture(file), 0, 0);
 */
export async function loadPicture(file: Blob): Promise<HTMLImageElement> {
  const tooLarge = new RangeError(
    t("A picture may have {pixels} megapixels and {size} MB. Scale it down.", {
      pixels: MOST_MEGAPIXELS,
      size: MOST_MEGABYTES,
    }),
  );
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw tooLarge;
  const image = new Image();
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () =>
      reject(new TypeError(t("That picture could not be read. Try a PNG or a JPEG.")));
    // An app's policy must allow `data:` for the chat's pictures, and need not allow `blob:`.
    const reader = Object.assign(new FileReader(), { onerror: image.onerror });
    reader.onload = () => Object.assign(image, { src: reader.result });
    reader.readAsDataURL(file);
  });
  const isRaster = file.type !== "image/svg+xml";
  if (isRaster && image.naturalWidth * image.naturalHeight > MOST_MEGAPIXELS * 1e6) throw tooLarge;
  return image;
}
