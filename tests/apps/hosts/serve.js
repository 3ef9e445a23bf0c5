/** Serves one host's page, and its server's half under `/api`. */

import { readFile } from "node:fs/promises";
import { serve } from "@hono/node-server";

const [host, port] = process.argv.slice(2);
const { handle } = await import(`./${host}-server.js`);
const PAGE = `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="/${host}.css">
<canvas width="40" height="40"></canvas><output></output><main></main>
<script type="module" src="/${host}.js"></script>`;
const TYPES = { js: "text/javascript", css: "text/css", "/": "text/html" };

async function fetch(request) {
  const { pathname } = new URL(request.url);
  if (pathname.startsWith("/api/")) return handle(request);
  const body = pathname === "/" ? PAGE : await readFile(`dist${pathname}`).catch(() => "");
  const type = TYPES[pathname.split(".").at(-1)] ?? "text/plain";
  return new Response(body, { headers: { "content-type": type } });
}

serve({ fetch, hostname: "127.0.0.1", port: Number(port) });
