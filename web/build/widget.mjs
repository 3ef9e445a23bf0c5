/** Builds the module that a notebook's page loads. The frames get all else from the studio's assets. */

import { createHash } from "node:crypto";
import { readdir } from "node:fs/promises";
import { bundle } from "./bundle.mjs";

const whole = { splitting: false };

export async function buildWidget(assets) {
  const options = { ...whole, format: "iife", write: false };
  const [{ text: script }] = (await bundle(["web/studio/notebook/boot.ts"], assets, options))
    .outputFiles;
  const hash = `sha256-${createHash("sha256").update(script).digest("base64")}`;
  const names = (await readdir(`${assets}/fonts`)).filter((name) => /-normal\.woff2$/.test(name));
  const fonts = names.map((name) => `fonts/${name}`).join(" ");
  await bundle({ widget: "web/studio/notebook/widget.ts" }, assets, {
    ...whole,
    define: { BOOT: JSON.stringify({ script, hash, fonts }) },
  });
}
