/** Reads a list of numbers as a person types it, in either convention. No I/O. */

const WHOLE = /$^/;
const SEPARATORS = [/;/, /,\s+/, /\s+/, WHOLE, /,/];
/** With a decimal point, then with a decimal comma. Digits are grouped in threes, or as in India. */
const CONVENTIONS = [
  {
    form: /^[-+]?(0|[1-9]\d*|[1-9]\d{0,2}([,\s']\d{2,3})*[,\s']\d{3})?(\.\d+)?(e[-+]?\d+)?$/i,
    group: /[,\s']/g,
  },
  { form: /^[-+]?(0|[1-9]\d*|[1-9]\d{0,2}([.\s']\d{3})+)(,\d+)?$/, group: /[.\s']/g },
];

/** Of several readings, the first that lies between `min` and `max`. Nothing if there is none. */
export function typedNumbers(text: string, min: number, max: number): number[] | undefined {
  const typed = text.replaceAll("−", "-").replaceAll("，", ", ").replaceAll("；", ";");
  const splits = SEPARATORS.filter((it) => it === WHOLE || it.test(typed)).map((separator) =>
    typed.split(separator).flatMap((word) => word.trim().replace(/,$/, "") || []),
  );
  const readings = CONVENTIONS.flatMap(({ form, group }) =>
    splits
      .filter((words) => words.every((word) => form.test(word)))
      .map((words) => words.map((word) => Number(word.replace(group, "").replace(",", ".")))),
  ).filter((numbers) => numbers.every(Number.isFinite));
  return readings.find((all) => all.every((one) => one >= min && one <= max)) ?? readings[0];
}
