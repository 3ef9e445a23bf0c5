/**
 * A table as one Blob, for datasets that came from no file: the length of a JSON outline, the
 * outline, then the buffers that it points into. Saved projects hold these, so a change of layout
 * needs a new version.
 */

import { eachShape } from "./shape-list.ts";
import type { Table } from "./table.ts";

const VERSION = 1;
const BUFFERS = { f64: Float64Array, u32: Uint32Array };

interface Pointer {
  $buffer: keyof typeof BUFFERS;
  start: number;
  end: number;
}

export function packTable(table: Table): Blob {
  const pointers = new Map<Float64Array | Uint32Array, Pointer>();
  let size = 0;
  const outline = new TextEncoder().encode(
    JSON.stringify({ version: VERSION, table }, (key, value: unknown) => {
      if (key === "places" && table.places?.kind === "shapes" && value === table.places)
        return { ...table.places, shapes: [...eachShape(table.places.shapes)] };
      if (!(value instanceof Float64Array || value instanceof Uint32Array)) return value;
      if (!pointers.has(value)) {
        const $buffer = value instanceof Float64Array ? "f64" : "u32";
        pointers.set(value, { $buffer, start: size, end: size + value.byteLength });
        size += value.byteLength;
      }
      return pointers.get(value);
    }),
  );
  const buffers = [...pointers.keys()] as BlobPart[];
  return new Blob([Uint32Array.of(outline.length), outline, ...buffers]);
}

export async function unpackTable(blob: Blob): Promise<Table> {
  const bytes = await blob.arrayBuffer();
  let outline: { version: number; table: Table };
  try {
    const [length = 0] = new Uint32Array(bytes, 0, 1);
    const json = new TextDecoder().decode(new Uint8Array(bytes, 4, length));
    outline = JSON.parse(json, (_, value: Pointer | null) => {
      if (!value?.$buffer) return value;
      const [start, end] = [4 + length + value.start, 4 + length + value.end];
      if (end > bytes.byteLength) throw new RangeError("A buffer is cut off.");
      return new BUFFERS[value.$buffer](bytes.slice(start, end));
    });
  } catch (cause) {
    throw new Error("A saved dataset is damaged. Open another copy of the project.", { cause });
  }
  if (outline.version !== VERSION) {
    throw new Error("A dataset was saved by a newer version of Tabwire. Update to open it.");
  }
  return outline.table;
}
