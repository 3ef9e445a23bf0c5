/** The text of the two frames' pages. No I/O. */

import { HOME } from "./messages.ts";

/** Set by the build: the text of `boot.ts`, its hash, and the paths of the overlay's fonts. */
declare const BOOT: { script: string; hash: string; fonts: string };

/** A frame's page is bound by its parent's policy too, so the shell's must allow all of the stage's. */
function pageOf(attributes: string, reach: string, body: string): string {
  const policy = [
    "default-src 'none'",
    `script-src '${BOOT.hash}' 'unsafe-eval' blob:`,
    "style-src 'unsafe-inline'",
    ...["img", "font", "worker"].map((kind) => `${kind}-src data: blob:`),
    `connect-src data: blob: ${reach}`,
    "form-action 'none'",
    `base-uri ${HOME}`,
  ];
  return `<!doctype html><html lang="en" ${attributes}><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta http-equiv="x-dns-prefetch-control" content="off"><base href="${HOME}"><title>Tabwire</title>
<body>${body}<script>${BOOT.script}</script>`;
}

/** It fetches for the stage, from whichever hosts the person allows. */
export const SHELL = pageOf('data-page="shell"', "http: https:", "");
export const STAGE = pageOf(
  `data-page="stage" data-fonts="${BOOT.fonts}"`,
  "",
  '<div id="map"></div>',
);
