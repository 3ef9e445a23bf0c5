/** Rewords for the person what a run says to the model, which is told to mend it by code. No I/O. */

import { t } from "tabwire/ui";

/** The parts of a message, by the names of its pattern's groups. */
type Rule = [pattern: RegExp, say: (parts: Record<string, string>) => string];

/** What follows `Layer "…": `. `layer` is among the parts. */
const OF_LAYERS: Rule[] = [
  [
    /^it is hidden under the opaque layer "(?<cover>.*?)"\. /,
    (parts) => t("“{layer}” is hidden under “{cover}”. Move it up under Layers to see it.", parts),
  ],
  [
    /^it draws nothing: the view's zoom, (?<zoom>[-\d.]+),/,
    (parts) => t("“{layer}” does not show at this zoom ({zoom}). Zoom, or widen its range.", parts),
  ],
  [
    /^it draws nothing: (its data is out of view|it has no feature in view)/,
    (parts) => t("“{layer}” has nothing in this part of the map. Zoom out to find it.", parts),
  ],
  [
    /^it draws nothing: no feature in view passes/,
    (parts) => t("Nothing in view passes the filter of “{layer}”.", parts),
  ],
  [
    /^it draws nothing: a \S+ layer cannot draw points/,
    (parts) => t("“{layer}” cannot show points. Add a layer of circles or symbols.", parts),
  ],
  [
    /^it draws nothing: (a symbol layer needs|it has no label)/,
    (parts) => t("“{layer}” has no label or icon to show here.", parts),
  ],
  [
    /^it draws nothing: its (?<name>\S+) is 0/,
    (parts) => t("“{layer}” cannot be seen while its {name} is 0.", parts),
  ],
  [
    /^it draws nothing: its source has no feature/,
    (parts) => t("No row of “{layer}” has a location.", parts),
  ],
  [
    /reads "(?<field>.*?)", which no (loaded )?feature has\.( Did you mean "(?<meant>.*)"\?)?/,
    (parts) =>
      parts.meant
        ? t("“{layer}” has no field “{field}”. Did you mean “{meant}”?", parts)
        : t("“{layer}” has no field “{field}”.", parts),
  ],
  [
    /never matches: "(?<field>.*?)" holds numbers/,
    (parts) => t("“{field}” holds numbers, so compare it with a number.", parts),
  ],
  [
    /never matches: "(?<field>.*?)" holds text/,
    (parts) => t("“{field}” holds text. Put a number in quotation marks to match it.", parts),
  ],
  [
    /needs numbers, but "(?<field>.*?)" holds/,
    (parts) => t("“{layer}” needs numbers, and “{field}” holds other values.", parts),
  ],
  [/found null/, (parts) => t("Some rows lack a value that “{layer}” uses.", parts)],
  [
    /^its \S+ "(?<name>.*?)" is missing\.( Did you mean "(?<meant>.*)"\?)?/,
    (parts) =>
      parts.meant
        ? t("There is no icon “{name}”. Did you mean “{meant}”?", parts)
        : t("There is no icon “{name}”. Open an SVG or PNG file to add one.", parts),
  ],
  [
    /^this device has no font for (?<scripts>.*) letters/,
    (parts) =>
      t(
        "This device has no font for {scripts} letters, so the labels of “{layer}” show empty boxes. Install one, and reload.",
        parts,
      ),
  ],
];

const OTHERS: Rule[] = [
  [
    /^Source "(?<source>.*)" is still loading/,
    (parts) => t("“{source}” is still loading, or waits for you to allow its address.", parts),
  ],
  [
    /^(?<start>.*)Loading from (?<host>\S+) is not allowed\. The person/,
    (parts) =>
      parts.start + t("Loading from {host} is not allowed. You can allow it in Settings.", parts),
  ],
  [
    /^"(?<name>.*)" is thinned at low zooms/,
    (parts) => t("“{name}” is large, so a sample of it shows until you zoom in.", parts),
  ],
  [
    /^(Joining .* left out|geo\.draw found no place for) (?<count>[\d,]+) row/,
    (parts) => t("Rows that matched no place, and are left out: {count}. Data lists them.", parts),
  ],
  [
    /^Joining .* found several matches for (?<count>[\d,]+) /,
    (parts) => t("Names that fit several places, and are left out: {count}.", parts),
  ],
  [
    /^Joining .* largest city for (?<count>[\d,]+) /,
    (parts) => t("Names that were taken for the largest city so called: {count}.", parts),
  ],
  [
    /^Several rows joined to the same shape/,
    () => t("Several rows share a place, and hide each other."),
  ],
  [/^The changes to the basemap's layers/, () => t("Earlier changes to the basemap are gone.")],
];

const CODE = /\w\.\w+\(|\["|\{\w+:|[ (]\.\w+/;

function reworded(rules: Rule[], message: string, known = {}): string | undefined {
  for (const [pattern, say] of rules) {
    const match = pattern.exec(message);
    if (match) return say({ ...known, ...match.groups });
  }
  return undefined;
}

/** A table that was made from another has its id, with `~join1` or the like added. */
export const withoutSuffixes = (text: string): string => text.replace(/(?<=\S)(~[a-z]+\d+)+/g, "");

/** A message that has no rule stays in English, without its sentences of code. */
export function plainWords(given: string): string {
  const message = withoutSuffixes(given);
  const [, layer, rest = ""] = /^Layer "(.*?)": (.*)/s.exec(message) ?? [];
  const known = reworded(OF_LAYERS, rest, { layer }) ?? reworded(OTHERS, message);
  const sentences = message.split(/(?<=[.?]) (?=\S)/);
  return known ?? sentences.filter((one, index) => index === 0 || !CODE.test(one)).join(" ");
}

const REFUSALS: Rule[] = [
  [/maximum value (?<limit>\S+)/, (parts) => t("{name} can be at most {limit}.", parts)],
  [/minimum value (?<limit>\S+)/, (parts) => t("{name} must be at least {limit}.", parts)],
  [/number expected/, (parts) => t("{name} takes numbers.", parts)],
  [
    /array length (?<count>\d+) expected/,
    (parts) => t("{name} takes {count} values, with commas between them.", parts),
  ],
];

/** Why the field `name` does not take a value, from the validator's message. */
export const refusalOf = (name: string, message: string): string =>
  reworded(REFUSALS, message, { name }) ?? message.replace(/^(paint|layout)\./, "");
