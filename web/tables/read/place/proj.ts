/** PROJ, compiled to WebAssembly. It has its database and no grid files, and reaches no address. */

import { cached } from "../../columns/table.ts";
import type { Host } from "../modules.ts";

export type Assets = Pick<Host, "loadAsset">;

type Exports = Record<`_${string}`, (...values: number[]) => number> & {
  FS: { writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void };
  HEAPF64: Float64Array;
  getValue(address: number, type: "i32"): number;
  stackSave(): number;
  stackRestore(stack: number): void;
  stringToNewUTF8(text: string): number;
  UTF8ToString(address: number): string;
};

/** One of the files that `web/build/coordinate-systems.mjs` writes. */
export async function unpackAsset(assets: Assets, name: string): Promise<Response> {
  const packed = new Blob([await assets.loadAsset(`proj/${name}.bin`)]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
}

/** Its objects are addresses, and 0 is none. Nothing is freed before the whole of it is. */
export const projFor = cached(async (assets: Assets) => {
  const [script, wasmBinary, database] = await Promise.all([
    unpackAsset(assets, "script").then((file) => file.text()),
    unpackAsset(assets, "wasm").then((file) => file.arrayBuffer()),
    unpackAsset(assets, "database").then((file) => file.arrayBuffer()),
  ]);
  const start = new Function(`${script}\nreturn exported.default;`)();
  const wasm: Exports = await start({ wasmBinary, printErr() {} });
  wasm.FS.writeFile("/proj.db", new Uint8Array(database), { canOwn: true });

  /** Calls the C function `proj_NAME`: https://proj.org/development/reference/functions.html */
  function call(name: string, ...values: (number | string)[]): number {
    const stack = wasm.stackSave();
    try {
      const passed = values.map((one) =>
        typeof one === "string" ? wasm.stringToNewUTF8(one) : one,
      );
      return wasm[`_proj_${name}`]?.(...passed) ?? 0;
    } catch {
      // This build lets out the C++ exceptions for which PROJ would return nothing.
      wasm.stackRestore(stack);
      return 0;
    }
  }
  const context = call("context_create");
  call("context_set_database_path", context, "/proj.db", 0, 0);
  const buffer = wasm._malloc?.(32) ?? 0;
  const at = buffer / 8;

  return {
    call,
    context,
    text: wasm.UTF8ToString,
    integerAt: (address: number) => wasm.getValue(address, "i32"),
    /** The addresses of four doubles, for a function to write its results to. */
    outputs: [0, 8, 16, 24].map((offset) => buffer + offset) as [number, number, number, number],
    doubles: () => [...wasm.HEAPF64.subarray(at, at + 4)],
    /** NaN where there is no such place. */
    transform(operation: number, x: number, y: number): [number, number] {
      // An infinite time stands for none.
      wasm.HEAPF64.set([x, y, 0, Infinity], at);
      wasm._proj_trans_array?.(operation, 1, 1, buffer);
      const [first = NaN, second = NaN] = [wasm.HEAPF64[at], wasm.HEAPF64[at + 1]];
      return Number.isFinite(first + second) ? [first, second] : [NaN, NaN];
    },
  };
});

export type Proj = Awaited<ReturnType<typeof projFor>>;
