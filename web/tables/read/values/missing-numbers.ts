/** Numbers that stand for "no data", as -999 and the Census Bureau's -666666666 do. */

const CODE = /^-(9{2,}(\.9+)?|([78])\3{3,}|(\d)\4{5,}|32768|2147483648|3\.40282\d*e\+38)$/;
/** No measure comes to these, whatever else its column holds. */
const BEYOND_DOUBT = -1e8;
/** A code is this many times the size of any real value on its side of zero. */
const FAR = 20;

/** `codes` are to be missing. `suspect` tells of a value that looks like one, but may be real. */
export function noDataIn(values: Float64Array): { codes: number[]; suspect: boolean } {
  const found = new Set<number>();
  let [least, most, next] = [0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    const value = values[row] ?? NaN;
    if (value > most) [most, next] = [value, most];
    else if (value < most && value > next) next = value;
    if (!(value < 0) || (least < 0 && value >= least && value > -99) || found.has(value)) continue;
    const mayBeCode = value <= -99 && (value % 1 === 0 || least === 0 || value < least);
    if (mayBeCode && CODE.test(String(value))) found.add(value);
    else least = Math.min(least, value);
  }
  const isFar = (code: number) => code < least * FAR;
  // Longitudes, elevations and losses come to -99 by themselves, so it needs company to be a code.
  const isAlone = most === 0 && found.size === 1 && found.has(-99);
  const codes = [...found].filter(
    (code) => (least === 0 && !isAlone) || (code <= BEYOND_DOUBT && isFar(code)),
  );
  const isHigh = /^9{3,}(\.9+)?$/.test(String(most)) && next > 0 && most > next * FAR;
  const isLow = !isAlone && [...found].some((code) => isFar(code) && !codes.includes(code));
  return { codes, suspect: isHigh || isLow };
}
