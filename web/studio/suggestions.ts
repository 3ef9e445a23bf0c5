import { t } from "../chat/index.ts";
import type { DatasetInfo } from "../datasets/index.ts";

const NO_MEASURE = /^(lat|lon|lng|long|latitude|longitude|x|y|id|fips|year)$|_(lat|lon|lng|id)$/i;
const MEASURE = /^(value|mag|magnitude|count|rate|total|amount|population)$/i;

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
  const measures = dataset.columns.filter(
    ({ type, name }) => type === "number" && !NO_MEASURE.test(name),
  );
  const column = (measures.find(({ name }) => MEASURE.test(name)) ?? measures.at(-1))?.name;
  const words = { name: dataset.id, column: column ?? "" };
  const question = column
    ? t("Which ten rows have the highest {column}?", words)
    : t("What is in {name}?", words);
  if (!dataset.geometry) {
    return [
      column
        ? t("Match {name} to places and shade them by {column}", words)
        : t("Put {name} on the map", words),
      question,
    ];
  }
  if (dataset.geometry !== "Point") {
    return [
      column ? t("Draw {name}, coloured by {column}", words) : t("Put {name} on the map", words),
      question,
    ];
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
