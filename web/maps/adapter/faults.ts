/** What is wrong with a style, in words that say how to mend it. No I/O. */

import { type StyleSpecification, validateStyleMin } from "@maplibre/maplibre-gl-style-spec";
import { omit, uniq } from "es-toolkit";
import { messageOf } from "../../library/runtime/errors.ts";
import type { Fact } from "../../library/runtime/facts.ts";
import { fact } from "../codes.ts";
import { aboutLayerAt, type Fault, faultOf, rootFault } from "./maplibre-messages.ts";
import type { Source, Style } from "./style.ts";

function validated(style: Style): string[] {
  const errors = validateStyleMin(style as unknown as StyleSpecification);
  return errors.filter(({ severity }) => severity !== "warning").map(({ message }) => message);
}

/** MapLibre only warns, and draws Mercator. A name with a colon may be one that the app added. */
export function unknownProjection(projection: unknown): Fact | undefined {
  const type =
    typeof projection === "string"
      ? projection
      : (Object(projection).type ?? Object(projection).name);
  if (typeof type !== "string" || /^(mercator|globe|vertical-perspective|identity)$|:/.test(type))
    return undefined;
  return fact("projection-foreign", { name: JSON.stringify(type) });
}

/**
 * What MapLibre would refuse in a style, each with the layer, source or root key at fault.
 *
 * @example
 * for (const { message } of faultsOf(style)) console.warn(message);
 */
export function faultsOf({ light, sky, terrain, projection, ...rest }: Style): Fault[] {
  // The validator's messages do not say which of these they are about, so each is tried alone.
  const unnamed = Object.entries({ light, sky, terrain, projection }).flatMap(([root, value]) =>
    value === undefined
      ? []
      : messagesOf({ version: 8, sources: {}, layers: [], [root]: value }).map((said) =>
          rootFault(said, root),
        ),
  );
  const unknown = unknownProjection(projection);
  return [
    ...messagesOf(rest).map((said) => faultOf(said, rest)),
    ...unnamed,
    ...(unknown ? [{ ...unknown, root: "projection", path: [] }] : []),
  ];
}

/** `style` without the keys that MapLibre does not know, such as Mapbox's. `faults` are its own. */
export function withoutForeignKeys(style: Style, faults = faultsOf(style)): Style {
  const [layers, sources] = [[...style.layers], { ...style.sources }];
  for (const { layer, source = "", foreign } of faults) {
    if (!foreign) continue;
    const { key, group } = foreign;
    const index = layer ? style.layers.indexOf(layer) : -1;
    const [owner, settings] = [layers[index], sources[source]];
    if (owner && group) layers[index] = { ...owner, [group]: omit(owner[group] ?? {}, [key]) };
    else if (settings) sources[source] = omit(settings, [key]) as Source;
  }
  return { ...style, layers, sources };
}

function messagesOf(style: Style): string[] {
  try {
    return uniq(validated(style));
  } catch {
    // Some malformed values make the validator throw. Trying layer by layer finds which.
    const messages = style.layers.flatMap((layer, index) => {
      try {
        return validated({ ...style, layers: [layer] }).map((said) => aboutLayerAt(index, said));
      } catch (error) {
        return [`layers[${index}]: ${messageOf(error)}`];
      }
    });
    return uniq(messages);
  }
}
