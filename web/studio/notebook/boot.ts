/** The first script of both frames. It loads the studio's own files, by messages in place of HTTP. */

import { memoize } from "es-toolkit";
import { HOME } from "./messages.ts";

const ASSETS = `${HOME}assets/`;
const CHUNK = String.raw`"(\.\.?/[\w./-]+-[A-Z\d]{8}\.js)"`;
const STATIC = new RegExp(String.raw`\b(from|import)${CHUNK}`, "g");
const DYNAMIC = new RegExp(String.raw`\bimport\(${CHUNK}\)`, "g");
const TYPES: Record<string, string> = { svg: "image/svg+xml", js: "text/javascript" };

const pathOf = (url: string): string | undefined =>
  url.startsWith(ASSETS) ? url.slice(ASSETS.length) : undefined;

function read(asset: string): Promise<Blob | undefined> {
  const { port1, port2 } = new MessageChannel();
  parent.postMessage({ asset }, "*", [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

async function needed(path: string): Promise<Blob> {
  const blob = await read(path);
  if (blob) return blob;
  throw new Error(`${path} could not be loaded. Run the cell again.`);
}

const urlOf = (contents: BlobPart, path: string): string =>
  URL.createObjectURL(new Blob([contents], { type: TYPES[path.split(".").at(-1) ?? ""] ?? "" }));

/** A module at a `blob:` address has no folder, so each of its imports is given a whole address. */
const moduleAt = memoize(async (path: string): Promise<string> => {
  const beside = (name = "") => pathOf(new URL(name, ASSETS + path).href) ?? "";
  const text = await (await needed(path)).text();
  const imported = [...text.matchAll(STATIC)].map(([, , name]) => moduleAt(beside(name)));
  const urls = await Promise.all(imported);
  const linked = text
    .replace(STATIC, (_, word) => `${word}"${urls.shift()}"`)
    .replace(DYNAMIC, (_, name) => `importAsset("${beside(name)}")`)
    .replaceAll("import.meta.url", "document.baseURI");
  return urlOf(linked, path);
});

const importAsset = async (path: string): Promise<unknown> => import(await moduleAt(path));

function answerFetches(): void {
  const direct = fetch.bind(globalThis);
  globalThis.fetch = async (input, init) => {
    const path = pathOf(new Request(input instanceof Request ? input.url : input).url);
    if (path === undefined) return direct(input, init);
    const blob = await read(path);
    return new Response(blob, { status: blob ? 200 : 404 });
  };
}

/** The stage gets the studio's files through the shell, and nothing else. */
function answerStage(): void {
  addEventListener("message", async ({ source, data, ports: [port] }) => {
    if (source === frames[0] && typeof data?.asset === "string")
      port?.postMessage(await read(data.asset));
  });
}

function mendPictures(): void {
  const mend = async ({ target }: Event): Promise<void> => {
    const path = target instanceof HTMLImageElement && pathOf(target.src);
    if (path) target.src = urlOf(await needed(path), path);
  };
  addEventListener("error", mend, true);
}

/** The browser fetches a font by itself, so the stage's are loaded before they are declared. */
async function loadFonts(paths: string[]): Promise<void> {
  const loads = paths.map(async (path) => [path, urlOf(await needed(path), path)] as const);
  const urls = new Map(await Promise.all(loads));
  const own = (address: string) => urls.get(pathOf(address) ?? "") ?? address;
  globalThis.FontFace = class extends FontFace {
    constructor(family: string, source: string | BufferSource, descriptors?: FontFaceDescriptors) {
      const given = typeof source === "string" ? source.replace(/https:[^"]+/, own) : source;
      super(family, given, descriptors);
    }
  };
}

async function start({ page = "", fonts }: DOMStringMap): Promise<void> {
  Object.assign(globalThis, { importAsset });
  answerFetches();
  if (page === "shell") {
    answerStage();
    mendPictures();
  }
  const [css] = await Promise.all([
    needed(`${page}.css`).then((blob) => blob.text()),
    fonts && loadFonts(fonts.split(" ")),
    moduleAt(`${page}.js`),
  ]);
  document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
  await importAsset(`${page}.js`);
}

void start(document.documentElement.dataset);
