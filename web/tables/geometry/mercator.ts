/** Web Mercator on the unit square, with y growing southwards. */

export const EQUATOR_KM = 40_075.017;
const LAST = 1 - 2 ** -32;

export function mercatorX(lon: number): number {
  return lon === 180 ? LAST : lon / 360 + 0.5;
}

/** Places beyond 85° land on the edge of the map. */
export function mercatorY(lat: number): number {
  const sine = Math.sin((lat * Math.PI) / 180);
  return Math.max(0, Math.min(LAST, 0.5 - Math.log((1 + sine) / (1 - sine)) / (4 * Math.PI)));
}

export function longitudeAt(x: number): number {
  return (x - 0.5) * 360;
}

export function latitudeAt(y: number): number {
  return (Math.atan(Math.sinh(Math.PI * (1 - 2 * y))) * 180) / Math.PI;
}
