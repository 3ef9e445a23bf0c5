let stem: string | undefined;
let count = 0;

/** Unique, but no secret. Each run needs one, and drawing it anew would be slow. */
export function newId(): string {
  // `crypto.randomUUID` is missing on plain http beyond loopback.
  stem ??= [...crypto.getRandomValues(new Uint32Array(3))]
    .map((part) => part.toString(16).padStart(8, "0"))
    .join("");
  return stem + (count++).toString(16);
}

/** `wanted`, or the first of `wanted-2`, `wanted-3`… that is not taken. */
export function freeName(wanted: string, isTaken: (name: string) => boolean, joint = "-"): string {
  let name = wanted;
  for (let n = 2; isTaken(name); n++) name = `${wanted}${joint}${n}`;
  return name;
}
