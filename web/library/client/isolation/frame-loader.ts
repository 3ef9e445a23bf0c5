/** Puts the stage's frame into the page: as it is if the browser seals it, and else contained. */

import { FRAME_NAMES } from "./containment.ts";
import { addPolicy, policySource } from "./policy.ts";
import { STAGE_HELLO } from "./rpc.ts";

export interface FrameOptions {
  /** The address of the page that calls `stage()`. */
  src: string;
  /** @experimental The page's text, for a shell with no server. Both need a policy of their own. */
  html?: string | undefined;
  /** Where the frame goes. */
  container: Element;
  /** The frame's name for screen readers. */
  title?: string;
  /** Receives what the stage sends with `notify`. Treat it as untrusted. */
  onEvent?(name: string, detail: unknown): void;
  /** @experimental Answers the stage's `request`, which is as untrusted. `signal` ends with its run. */
  onRequest?(name: string, detail: unknown, signal: AbortSignal): Promise<unknown>;
}

interface Hello {
  port: MessagePort | undefined;
  isSealed: boolean;
}

/** A stage that has loaded has usually spoken by then. */
const HELLO_MS = 1000;
const UNSEALED =
  "Tabwire: the frame's page came without a Connection-Allowlist header that this browser obeys, " +
  "so by default the person is asked before each run. Send isolation_headers() with that page.";

/** A second policy would narrow the server's, which may name more folders than we can know of. */
async function hasPolicy(src: string): Promise<boolean> {
  const response = await fetch(src).catch(() => undefined);
  return /default-src 'none'/.test(response?.headers.get("content-security-policy") ?? "");
}

const CORS_PROBE = `onmessage = ({ data }) => fetch(data, { mode: "no-cors" })
  .then(() => fetch(data).then(() => false, () => true), () => false).then(postMessage)`;

/** Asks as the frame does: a worker from a `data:` address has no origin either. */
async function lacksCors(url: URL): Promise<boolean> {
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(CORS_PROBE)}`);
  worker.postMessage(url.href);
  return new Promise<boolean>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve(false);
  }).finally(() => worker.terminate());
}

/** The frame has no origin, so even its own host must allow it each module. Nothing else says so. */
async function assertModulesAllowed(src: string): Promise<void> {
  const page = await fetch(src).catch(() => undefined);
  const html = new DOMParser().parseFromString((await page?.text()) ?? "", "text/html");
  for (const script of html.querySelectorAll("script[type=module][src]")) {
    const url = new URL(script.getAttribute("src") ?? "", page?.url);
    if (!(await lacksCors(url).catch(() => false))) continue;
    throw new Error(
      `The frame cannot load ${url.pathname}. Serve it with Access-Control-Allow-Origin: *, or ` +
        'bundle it as a classic script, without type="module".',
    );
  }
}

export class FrameLoader {
  /** Whether the browser keeps the frame from all other hosts. Only Chromium is worth a try. */
  isSealed = /Chrome\//.test(navigator.userAgent);
  private outermost: HTMLIFrameElement | undefined;
  private loading = new AbortController();

  /** `onLeave` is called when the frame has gone to another page. */
  constructor(
    private readonly options: FrameOptions,
    private readonly onLeave: () => void,
  ) {}

  /** Gives the line to the stage, or nothing if that has not spoken within `patience` ms. */
  async load(patience: number): Promise<MessagePort | undefined> {
    this.loading = new AbortController();
    const { signal } = this.loading;
    if (this.options.html) {
      // Only a header seals a frame.
      this.isSealed = false;
      this.outermost = Object.assign(this.createFrame(document), { name: FRAME_NAMES.guards });
      return (await this.open(this.outermost, this.options.container, patience))?.port;
    }
    if (this.isSealed) {
      this.outermost = this.createFrame(document);
      const hello = await this.open(this.outermost, this.options.container, patience);
      if (!hello || hello.isSealed) return hello?.port;
      console.warn(UNSEALED);
      this.isSealed = false;
      this.outermost.remove();
    }
    const name = (await hasPolicy(this.options.src)) ? FRAME_NAMES.guards : FRAME_NAMES.policyToo;
    if (signal.aborted) return undefined;
    const page = await this.wrapper();
    const frame = Object.assign(this.createFrame(page), { name });
    const { port } = (await this.open(frame, page.body, patience)) ?? {};
    // It belongs to the wrapper, and so would all that comes through it, down to the prototypes.
    return port && structuredClone(port, { transfer: [port] });
  }

  remove(): void {
    this.loading.abort();
    this.outermost?.remove();
  }

  private createFrame(page: Document): HTMLIFrameElement {
    const frame = page.createElement("iframe");
    frame.title = this.options.title ?? "App";
    frame.style.cssText = "display:block;width:100%;height:100%;border:0";
    return frame;
  }

  /** Only its parent's policy keeps a frame from navigating, and the app's page is not ours to bind. */
  private async wrapper(): Promise<Document> {
    const frame = this.createFrame(document);
    this.outermost = frame;
    await new Promise((resolve) => {
      frame.addEventListener("load", resolve);
      this.options.container.append(frame);
    });
    const page = frame.contentDocument as Document;
    addPolicy(page, [`frame-src ${policySource(new URL(this.options.src, document.baseURI))}`]);
    page.body.style.cssText = "margin:0;height:100vh";
    return page;
  }

  private open(frame: HTMLIFrameElement, into: Element, patience: number) {
    frame.setAttribute("sandbox", "allow-scripts");
    const { html, src } = this.options;
    if (html) frame.srcdoc = html;
    else frame.src = new URL(src, document.baseURI).href;
    const listening = new AbortController();
    return new Promise<Hello | undefined>((resolve, reject) => {
      let loads = 0;
      const diagnose = () =>
        listening.signal.aborted || html || assertModulesAllowed(frame.src).catch(reject);
      frame.addEventListener("load", () =>
        ++loads > 1 ? this.onLeave() : setTimeout(diagnose, HELLO_MS),
      );
      const hear = ({ source, data, ports: [port] }: MessageEvent): void => {
        if (source === frame.contentWindow && data?.type === STAGE_HELLO)
          resolve({ port, isSealed: data.isSealed === true });
      };
      frame.ownerDocument.defaultView?.addEventListener("message", hear, listening);
      // With no server, its files may wait for long on whatever brings them.
      if (!html) setTimeout(() => resolve(undefined), patience);
      into.append(frame);
    }).finally(() => listening.abort());
  }
}
