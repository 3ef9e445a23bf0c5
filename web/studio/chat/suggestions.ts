import type { DatasetInfo } from "tabwire/datasets";
import { t } from "tabwire/ui";

const NO_MEASURE = /^(.?id|geoid|objectid)$|(^|[\W_])(id|nr|no|code|fips|zip|year|lat|lon|lng)$/i;
const MEASURE = /^(value|mag|magnitude|count|rate|total|amount|population)$/i;

function coordinatesOf({ guesses }: DatasetInfo): string[] {
  const location = guesses?.location;
  if (location?.kind === "point") return [location.lon, location.lat];
  if (location?.kind !== "flow") return [];
  return [location.from, location.to].flatMap(({ lon, lat }) => [lon, lat]);
}

/** Prompts that suit the dataset that was opened last. */
export function suggestionsFor(datasets: DatasetInfo[]): string[] {
  const dataset = datasets.findLast(({ origin }) => origin === "file");
  if (!dataset) {
    return [
      t("Give the map a dark, quiet look"),
      t("Hide the labels and make the water deep blue"),
      t("Fly to Japan"),
    ];
  }
  const coordinates = coordinatesOf(dataset);
  const measures = dataset.columns.filter(
    ({ type, name }) => type === "number" && !coordinates.includes(name) && !NO_MEASURE.test(name),
  );
  const column = (measures.find(({ name }) => MEASURE.test(name)) ?? measures.at(-1))?.name;
  const words = { name: dataset.id, column: column ?? "" };
  const question = column
    ? t("Which ten rows have the highest {column}?", words)
    : t("What is in {name}?", words);
  if (dataset.geometry !== "Point") {
    const shade = dataset.geometry
      ? t("Draw {name}, coloured by {column}", words)
      : t("Match {name} to places and shade them by {column}", words);
    return [column ? shade : t("Put {name} on the map", words), question];
  }
  return [
    column
      ? t(
          "Draw {name} as green squares, darker where {column} is higher, and simplify the basemap",
          words,
        )
      : t("Draw {name} as small dots, and zoom to them", words),
    t("Show where {name} cluster, in hexagons", words),
    question,
  ];
}
