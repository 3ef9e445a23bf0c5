/** The text of an exported HTML file. No I/O. */

import { escape as escaped } from "es-toolkit";
import { PAYLOAD_ID } from "./format.ts";

export interface HtmlParts {
  title: string;
  language?: string;
  /** These two come from the build, and nothing from the map is ever part of them. */
  script: string;
  css: string;
  base64: string;
  /** The other hosts that the map may load from. */
  hosts: string[];
  nonce: string;
}

function policyOf({ hosts, nonce }: HtmlParts): string {
  const remote = hosts
    .filter((host) => /^[a-z\d.-]+(:\d+)?$/.test(host))
    .map((host) => (host.includes(":") ? host : `${host}:*`))
    .flatMap((host) => [`https://${host}`, `http://${host}`]);
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    "style-src 'unsafe-inline'",
    "worker-src blob:",
    "font-src blob: data:",
    ...["img-src", "connect-src"].map((kind) => [kind, "blob: data:", ...remote].join(" ")),
    "form-action 'none'",
    "base-uri 'none'",
  ].join("; ");
}

export function htmlText(parts: HtmlParts): string[] {
  const { title, language = "en", script, css, base64, nonce } = parts;
  return [
    `<!doctype html>
<html lang="${escaped(language)}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyOf(parts)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<style>${css}</style>
<main id="map"><noscript>This map needs JavaScript.</noscript></main>
<script type="application/octet-stream" id="${PAYLOAD_ID}">`,
    base64,
    `</script>
<script nonce="${nonce}">${script.replace(/<(?=!--|\/script)/gi, "\\x3C")}</script>
</html>
`,
  ];
}
