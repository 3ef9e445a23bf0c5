/** The inside of the isolated mode: a runtime in a sandboxed frame, answering its shell. */

import type { ServerFunction } from "../../protocol.generated.ts";
import { ownSockets } from "../../runtime/effects/intercept.ts";
import { keepFramesComing } from "../../runtime/execution/animation-frames.ts";
import { watchBuiltIns } from "../../runtime/execution/damage-check.ts";
import { loadParser } from "../../runtime/execution/parser.ts";
import { failedReport } from "../../runtime/report.ts";
import { type Action, type Job, type Restoration, Runtime } from "../../runtime/runtime.ts";
import type { Move } from "../../runtime/undo/undo-redo.ts";
import { contain, isSealed } from "./containment.ts";
import type { Fetched } from "./hosts.ts";
import { Rpc, STAGE_HELLO } from "./rpc.ts";

export interface StageContents {
  expose: Record<string, unknown>;
  /** Functions for the shell's own UI, called with `session.call` and `session.edit`. */
  actions?: Record<string, Action>;
  /** @experimental Pass false if the snapshots hold all that the frame shows, and `settle` waits for all. */
  checksRuns?: boolean;
}

export interface Shell {
  /** Sends an event to the shell's `onEvent`. */
  notify(name: string, detail?: unknown): void;
  /** @experimental Asks the shell's `onRequest`, during a run. The wait does not count against it. */
  request(name: string, detail?: unknown): Promise<unknown>;
}

// On import, so that the policy also binds the workers that the app starts before `stage()`.
contain();

/** A page that its parent wrote has no address, and can have no other parent. */
const isWritten = globalThis.location?.protocol === "about:";

const homeOf = (): string => new URL(isWritten ? document.baseURI : location.href).origin;

function openRpc(methods: Record<string, Action>): Rpc {
  const { port1, port2 } = new MessageChannel();
  const hello = { type: STAGE_HELLO, isSealed: isSealed() };
  parent.postMessage(hello, isWritten ? "*" : homeOf(), [port2]);
  ownSockets.add(port1);
  return new Rpc(port1, methods);
}

/** Makes `fetch` of other hosts go through the shell, which asks the person first. */
function fetchThrough(rpc: Rpc): void {
  const [direct, home] = [fetch.bind(globalThis), homeOf()];
  globalThis.fetch = async (input, init) => {
    const request = new Request(input, init);
    const url = new URL(request.url);
    if (!/^https?:$/.test(url.protocol) || url.origin === home) return direct(request);
    if (request.method !== "GET") {
      throw new TypeError(`${request.method} is not possible here: other hosts can only be read.`);
    }
    const range = request.headers.get("range");
    const { body, ...head } = (await rpc.call("fetch", url.href, range)) as Fetched;
    request.signal.throwIfAborted();
    return new Response(body.byteLength > 0 ? body : null, head);
  };
}

/**
 * Call once in the page that `connect({ frame })` loads.
 * @example stage({ expose: { drawing: adaptStore(useDrawing) } });
 */
export function stage(
  contents: StageContents | ((shell: Shell) => StageContents | Promise<StageContents>),
): void {
  if (parent === window) {
    throw new Error("stage() belongs in the frame that connect({ frame }) loads. Open that page.");
  }
  let runtime: Runtime;
  const lostBuiltIn = watchBuiltIns();
  const rpc = openRpc({
    async start() {
      const shell: Shell = {
        notify: (name, detail) => rpc.tell("event", name, detail),
        request: (name, detail) => runtime.pauseFor(rpc.call("request", name, detail)),
      };
      const given = typeof contents === "function" ? await contents(shell) : contents;
      const { expose, actions, checksRuns } = given;
      const prepareCall = async (name: string, args: unknown[]) => {
        const ticket = await rpc.call("permit", name, args);
        return () => rpc.call("server", ticket);
      };
      runtime = new Runtime({ actions, checksRuns, prepareCall, framed: true });
      for (const [name, value] of Object.entries(expose)) runtime.scope.expose(name, value);
    },
    ping: () => runtime?.executing ?? false,
    async run(job: Job) {
      const outcome = await runtime.run(job);
      const lost = lostBuiltIn();
      if (!lost) return outcome;
      const report = failedReport("TypeError", `The code destroyed ${lost}, which the app needs.`);
      return { report, spoiled: true };
    },
    stop: () => runtime.stop(),
    persist: () => runtime.persist(),
    restore: (restoration: Restoration) => runtime.restore(restoration),
    move: (move: Move) => runtime.move(move),
    irreversible: (code: string) => runtime.irreversible(code),
    offer: (functions: ServerFunction[]) => runtime?.offer(functions),
    snapshot: () => runtime.snapshot(),
    overview: () => runtime.overview(),
    call: (action: string, args: unknown[]) => runtime.call(action, args),
  });
  loadParser().catch(() => {});
  keepFramesComing();
  fetchThrough(rpc);
}
