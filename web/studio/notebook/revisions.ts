/** A project as it travels between Python's studio and a notebook's: a file of only its new parts. */

import { equal } from "tabwire/maps/style";
import {
  type Packed,
  type Parts,
  type Project,
  pack,
  unpack,
  versionOf,
} from "../projects/project.ts";

/** A project, and the parts that both ends have of it. */
export interface Version {
  project: Project;
  parts: Parts;
  hosts: string[];
}

const file = () => import("../projects/file.ts");

export async function written(now: Omit<Version, "parts">, known: Parts | undefined) {
  const { head, parts } = pack(now.project);
  const fresh = new Map([...parts].filter(([key]) => !known?.has(key)));
  // Not compressed: the columns of a large table would take seconds.
  const body = (await file()).writeProjectFile({ head, parts: fresh }, 0);
  return { version: { ...now, parts }, body: await body };
}

/** Throws if it needs a part that is not `known`. */
export async function read(
  body: Blob,
  known: Parts | undefined,
  hosts: string[],
): Promise<Version> {
  const { head, parts: sent }: Packed = await (await file()).readProjectFile(body);
  const parts: Parts = new Map();
  const get = (key: string) => {
    const part = known?.get(key) ?? sent.get(key);
    if (part) parts.set(key, part);
    return part;
  };
  return { project: unpack({ head, parts: { get } as Parts }), parts, hosts };
}

/** Turns change in place, so what they were like has to be noted. */
export function outlineOf({ project, hosts }: Omit<Version, "parts">) {
  const { state, history, conversations, current } = project;
  const turns = conversations.map(({ id, turns }) => [id, ...turns.map(versionOf)]);
  return { state, history, rest: JSON.stringify([turns, current, hosts]) };
}

export type Outline = ReturnType<typeof outlineOf>;

export const isAlike = (one: Outline | undefined, other: Outline): boolean =>
  one?.history === other.history && one.rest === other.rest && equal(one.state, other.state);
