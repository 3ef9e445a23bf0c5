import { customAlphabet } from "nanoid";

/** In lower case, since ids stand in addresses and in the names of files. */
export const newId: () => string = customAlphabet("0123456789abcdefghijklmnopqrstuvwxyz", 20);

/** `wanted`, or the first of `wanted-2`, `wanted-3`… that is not taken. */
export function freeName(wanted: string, isTaken: (name: string) => boolean, joint = "-"): string {
  let name = wanted;
  for (let n = 2; isTaken(name); n++) name = `${wanted}${joint}${n}`;
  return name;
}
