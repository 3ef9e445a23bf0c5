/** The script of an exported HTML file. All that it shows comes from the zip in that file. */

// Less than half the size of all the library, which `tables/zip.ts` would bring into every page.
import { ZipReader } from "@zip.js/zip.js/lib/zip-core-reader.js";
import * as maplibregl from "maplibre-gl";
import { PMTiles, Protocol } from "pmtiles";
import { savedStateOf, showSavedState } from "../../../adapter/saved-state.ts";
import { loadInset } from "../../../annotations/insets/box.ts";
import { loadLocator } from "../../../annotations/locator.ts";
import { loadChart } from "../../../charts/box.ts";
import { declareFonts } from "../../../overlay/fonts.ts";
import { LiveOverlay } from "../../../overlay/live.ts";
import { Projector } from "../../../projections/map/projector.ts";
import { showFocus } from "../../../theme/focus.ts";
import { NO_INSETS } from "../../../theme/frame.ts";
import { ARCHIVES, type ExportedMap, geoJsonOf, PAYLOAD_ID, ROWS, WORKER } from "../format.ts";
import "../../../map.css";

const container = document.getElementById("map") as HTMLElement;

type Files = Map<string, Uint8Array<ArrayBuffer>>;

/** `files` are unpacked at once. The rows and the basemap's hundreds of tiles wait until they are drawn. */
async function unpack() {
  const text = atob(document.getElementById(PAYLOAD_ID)?.textContent ?? "");
  const zip = new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))]);
  const listed = await new ZipReader(zip.stream(), { useWebWorkers: false }).getEntries();
  const entries = new Map(listed.flatMap((one) => (one.directory ? [] : [[one.filename, one]])));
  const loadAsset = async (path: string) =>
    (await entries.get(path)?.arrayBuffer()) ?? new ArrayBuffer(0);
  const files: Files = new Map();
  for (const path of entries.keys())
    if (!/^basemap\/|\.gz$/.test(path)) files.set(path, new Uint8Array(await loadAsset(path)));
  return { files, loadAsset };
}

async function jsonOf(address: string, bytes: ArrayBuffer): Promise<object> {
  if (!address.endsWith(ROWS)) return new Response(bytes).json();
  const rows = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return geoJsonOf(await new Response(rows).json());
}

function serve(files: Files, loadAsset: (path: string) => Promise<ArrayBuffer>): void {
  maplibregl.addProtocol("tabwire", async ({ url, type }) => {
    const bytes = await loadAsset(url.slice("tabwire://".length));
    return { data: type === "json" ? await jsonOf(url, bytes) : bytes };
  });
  const archives = new Protocol({ metadata: true });
  maplibregl.addProtocol("pmtiles", archives.tile);
  for (const [path, bytes] of files) {
    if (!path.startsWith(ARCHIVES)) continue;
    const getBytes = async (at: number, length: number) => ({
      data: bytes.slice(at, at + length).buffer,
    });
    archives.add(new PMTiles({ getKey: () => path.slice(ARCHIVES.length), getBytes }));
  }
}

async function show(): Promise<void> {
  const { files, loadAsset } = await unpack();
  const read = (path: string) => files.get(path) ?? new Uint8Array();
  const addressOf = (path: string, type = ""): string =>
    URL.createObjectURL(new Blob([read(path)], { type }));
  const { style, camera, behaviour, size, focus, facts, images, charts, insets }: ExportedMap =
    JSON.parse(new TextDecoder().decode(read("map.json")));
  serve(files, loadAsset);
  await Promise.all(charts.map((chart) => loadChart(...chart)));
  await Promise.all(insets.map((inset) => loadInset(...inset)));
  await loadLocator(style, loadAsset);
  declareFonts(addressOf);
  // MapLibre goes by the ending to start a classic worker, the only kind that a file on disk may.
  maplibregl.setWorkerUrl(`${addressOf(WORKER, "text/javascript")}#.cjs`);

  const closer = Math.log2(
    Math.min(container.clientWidth / size[0], container.clientHeight / size[1]),
  );
  const { minZoom, maxZoom, minPitch, maxPitch, maxBounds, worldCopies } = behaviour;
  const map = new maplibregl.Map({
    ...{ container, minZoom, maxZoom, minPitch, maxPitch, renderWorldCopies: worldCopies },
    maxBounds: maxBounds ?? undefined,
    style: style as unknown as maplibregl.StyleSpecification,
    attributionControl: { compact: false },
  });
  map.addControl(new maplibregl.NavigationControl({ visualizePitch: true }), "top-right");
  map.setMissingStyleImageResolver((wanted) => {
    const image = images.find(({ id }) => id === wanted);
    if (!image || map.hasImage(wanted)) return;
    map.addImage(wanted, { ...image, data: read(image.path) }, image.options);
  });

  await map.once("style.load");
  showSavedState(map, savedStateOf(style));
  await new Projector(map, {
    loadAsset,
    fetchJson: async (url) =>
      url.startsWith("tabwire://")
        ? jsonOf(url, await loadAsset(url.slice("tabwire://".length)))
        : (await fetch(url)).json(),
  }).follow(style);
  // Only now is the projection known, and a flat map would not look as far north as a globe.
  map.jumpTo({ ...camera, zoom: camera.zoom + (Number.isFinite(closer) ? closer : 0) });
  const factsOf = (source: string, column: string) =>
    facts.find((entry) => entry[0] === source && entry[1] === column)?.[2];
  const overlay = new LiveOverlay(map, factsOf);
  let isMoved = false;
  map.on("movestart", ({ originalEvent }) => {
    // A resize comes with what its observer saw.
    isMoved ||= originalEvent instanceof UIEvent;
  });
  overlay.onLayout = () => {
    const padding = overlay.insets() ?? NO_INSETS;
    if (focus && isMoved) map.setPadding(padding);
    else if (focus) showFocus(map, focus, padding);
  };
  await overlay.show(style);
  overlay.onLayout();
  map.triggerRepaint();
  await map.once("idle");
}

container.ariaBusy = "true";
show()
  .catch((error: Error) => {
    container.textContent = `This map cannot be shown here. It needs WebGL 2. (${error.message})`;
  })
  .finally(() => {
    container.ariaBusy = "false";
  });
