/** `crypto.randomUUID` is missing on plain http beyond loopback. */
export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** `wanted`, or the first of `wanted-2`, `wanted-3`… that is not taken. */
export function freeName(wanted: string, isTaken: (name: string) => boolean, joint = "-"): string {
  let name = wanted;
  for (let n = 2; isTaken(name); n++) name = `${wanted}${joint}${n}`;
  return name;
}
