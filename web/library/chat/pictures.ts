import { loadPicture } from "../controls/picture.ts";

/** Four of these fit in one message to the server, and models see no more detail than this. */
const LONGEST_SIDE = 1280;
const MOST_CHARACTERS = 800_000;
export const MOST_PICTURES = 4;

/** A pasted picture as a data URL of bounded size. */
export async function toAttachment(file: Blob): Promise<string> {
  const image = await loadPicture(file);
  const canvas = document.createElement("canvas");
  for (let side = LONGEST_SIDE; ; side *= 0.75) {
    const scale = Math.min(1, side / Math.max(image.width, image.height));
    canvas.width = Math.max(1, image.width * scale);
    canvas.height = Math.max(1, image.height * scale);
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    const url = canvas.toDataURL("image/jpeg", 0.88);
    if (url.length <= MOST_CHARACTERS) return url;
  }
}
