import type { LineString, MultiLineString, Position } from "geojson";

export type LonLat = [lon: number, lat: number];
export type Vector = [number, number, number];

const RADIANS = Math.PI / 180;

export function vectorOf(lon: number, lat: number): Vector {
  const radius = Math.cos(lat * RADIANS);
  const angle = lon * RADIANS;
  return [radius * Math.cos(angle), radius * Math.sin(angle), Math.sin(lat * RADIANS)];
}

function along(from: LonLat, to: LonLat): LonLat[] {
  const [ax, ay, az] = vectorOf(...from);
  const [bx, by, bz] = vectorOf(...to);
  const angle = Math.acos(Math.max(-1, Math.min(1, ax * bx + ay * by + az * bz)));
  // Opposite points have no one shortest way between them.
  if (Math.PI - angle < 1e-7) {
    const halfway: LonLat = [from[0] + (from[0] > 0 ? -90 : 90), 0];
    return [...along(from, halfway), ...along(halfway, to).slice(1)];
  }
  const steps = Math.ceil(angle / RADIANS / 1.5);
  const between = Array.from({ length: Math.max(0, steps - 1) }, (_, step): LonLat => {
    const share = (step + 1) / steps;
    const [a, b] = [Math.sin((1 - share) * angle), Math.sin(share * angle)];
    const [x, y, z] = [a * ax + b * bx, a * ay + b * by, a * az + b * bz];
    return [Math.atan2(y, x) / RADIANS, Math.atan2(z, Math.hypot(x, y)) / RADIANS];
  });
  return [from, ...between, to];
}

/** The shortest way over the globe, cut in two where it crosses the antimeridian. */
export function greatCircle(from: LonLat, to: LonLat): LineString | MultiLineString {
  let line: Position[] = [];
  const lines = [line];
  let [lastLon, lastLat] = from;
  for (const [lon, lat] of along(from, to)) {
    if (Math.abs(lon - lastLon) > 180) {
      const edge = Math.sign(lastLon) * 180;
      const share = (edge - lastLon) / (lon + 2 * edge - lastLon) || 0;
      const crossing = lastLat + (lat - lastLat) * share;
      line.push([edge, crossing]);
      line = [[-edge, crossing]];
      lines.push(line);
    }
    line.push([lon, lat]);
    [lastLon, lastLat] = [lon, lat];
  }
  if (lines.length > 1) return { type: "MultiLineString", coordinates: lines };
  return { type: "LineString", coordinates: line };
}
