/** Every buffer in a table, so that none is copied on its way from a worker to the page. */
export function buffersIn(
  value: unknown,
  found = new Set<ArrayBufferLike>(),
): Set<ArrayBufferLike> {
  if (ArrayBuffer.isView(value)) return found.add(value.buffer);
  // Shapes that are not packed hold no buffer.
  if (typeof value === "object" && value !== null && !("coordinates" in value))
    for (const inner of Object.values(value)) buffersIn(inner, found);
  return found;
}
