/** `wanted`, or the first of `wanted-2`, `wanted-3`… that is not taken. */
export function freeName(wanted: string, isTaken: (name: string) => boolean, joint = "-"): string {
  let name = wanted;
  for (let n = 2; isTaken(name); n++) name = `${wanted}${joint}${n}`;
  return name;
}
