/** The geometry of projections. tests/browser/test_projection.py measures what they draw. */

import { area, bboxPolygon } from "@turf/turf";
import { feature } from "topojson-client";
import atlas from "us-atlas/counties-10m.json";
import { expect, test } from "vitest";
import { positionsOf } from "../../../web/maps/geojson.ts";
import { autoPlane, equalEarth } from "../../../web/maps/projections/plane/auto.ts";
import { createPlane } from "../../../web/maps/projections/plane/create.ts";
import { boxOf, SIDE, WORLD } from "../../../web/maps/projections/plane/plane.ts";
import { storedIn } from "../../../web/maps/projections/stored.ts";

const box = (...bounds) => bboxPolygon(bounds).geometry;

/** In square metres. */
function areaOf({ coordinates }) {
  const ofRing = (ring) =>
    Math.abs(
      ring.slice(1).reduce((sum, [x, y], at) => sum + (x - ring[at][0]) * (y + ring[at][1]), 0),
    );
  const parts = coordinates.map(([outer, ...holes]) =>
    holes.reduce((rest, hole) => rest - ofRing(hole), ofRing(outer)),
  );
  return (parts.reduce((a, b) => a + b) / 2) * SIDE ** 2;
}

test.each([
  equalEarth(0),
  equalEarth(150),
  "+proj=laea +lat_0=52 +lon_0=10",
  "+proj=laea +lat_0=-90",
])("%s keeps the area of a shape at any edge, however it is wound", async (definition) => {
  const plane = await createPlane({ definition });
  const [west, east] = [box(170, 10, 180, 30), box(-180, 10, -160, 30)];
  const shapes = [
    box(-50, 40, -10, 70),
    box(160, -20, 200, 5),
    box(-180, -90, 180, -70),
    box(-180, -10, 180, 10),
    { type: "MultiPolygon", coordinates: [west.coordinates, east.coordinates] },
    {
      type: "Polygon",
      coordinates: [...box(-60, 0, 0, 40).coordinates, ...box(-40, 10, -20, 20).coordinates],
    },
  ];
  for (const shape of shapes) {
    const rings = shape.type === "Polygon" ? [shape.coordinates] : shape.coordinates;
    const coordinates = rings.map((part) => part.map((ring) => ring.toReversed()));
    for (const given of [shape, { type: "MultiPolygon", coordinates }])
      expect(areaOf(plane.shape(given)) / area(shape)).toBeCloseTo(1, 1.6);
  }
});

test("parts that were cut at 180° are joined where that is no edge", async () => {
  const coordinates = [box(170, 10, 180, 30).coordinates, box(-180, 10, -160, 30).coordinates];
  const parts = async (meridian) =>
    (await createPlane({ definition: equalEarth(meridian) })).shape({
      type: "MultiPolygon",
      coordinates,
    }).coordinates;
  expect([(await parts(0)).length, (await parts(150)).length]).toEqual([2, 1]);
});

test("a line leaves at one edge and comes in at the other", async () => {
  const plane = await createPlane({ definition: equalEarth(150) });
  const line = plane.shape({
    type: "LineString",
    coordinates: [
      [-70, 40],
      [0, 50],
    ],
  });
  expect(
    line.coordinates.map((part) => boxOf(part)).map(([left, , right]) => right - left < 0.15),
  ).toEqual([true, true]);
});

test("each county of albers-usa is found again where it is drawn", async () => {
  const plane = await createPlane({ definition: "albers-usa" });
  const counties = feature(atlas, atlas.objects.counties).features.filter(
    ({ id }) => !/^(6|15003)/.test(id),
  );
  const lost = counties.filter(({ geometry }) =>
    positionsOf(geometry).some((place) => {
      const [lon, lat] = plane.inverse(plane.point(place) ?? [0, 0]) ?? [];
      return !(Math.hypot(lon - place[0], lat - place[1]) < 1e-6);
    }),
  );
  expect(counties.length).toBeGreaterThan(3200);
  expect(lost.map(({ id }) => id)).toEqual([]);
});

test.each([
  ["the world", WORLD, [], "eqearth +lon_0=0"],
  ["the Pacific rim", [100, -55, 295, 70], [], "eqearth +lon_0=150"],
  ["the Arctic", [-180, 55, 180, 88], [], "laea +lon_0=0 +lat_0=90"],
  ["Italy", [6.6, 36.6, 18.5, 47.1], [], "laea +lon_0=12.6"],
  ["Fiji", [176.9, -19.2, 181.8, -16], [], "laea +lon_0=179.4"],
  ["the 48 states", [-125, 24.5, -67, 49.4], [[-100, 40]], "aea"],
  [
    "the 50 states",
    [172, 18, 293, 71],
    [
      [-100, 40],
      [-150, 62],
    ],
    "albers-usa",
  ],
  [
    "North America",
    [172, 14, 308, 83],
    [
      [-100, 40],
      [-90, 35],
      [-150, 62],
      [-100, 60],
    ],
    "aea",
  ],
])("auto suits %s", (_, bounds, places, expected) => {
  expect(autoPlane(bounds, places).definition).toContain(expected);
});

test("a stored projection of the wrong shape, or of a later format, is passed over", () => {
  const stored = (value) => storedIn({ metadata: { "tabwire:projection": value } });
  expect(stored({ format: 2, name: "auto" })).toBeUndefined();
  expect(stored({ format: 1, name: "x", plane: { definition: 7 } })).toEqual({
    format: 1,
    name: "x",
  });
});

test("a world keeps its area around any meridian, however that rounds", async () => {
  const whole = areaOf((await createPlane({ definition: equalEarth(0) })).shape(box(...WORLD)));
  for (const meridian of [174.7635, -58.38, 100.1, 0.3, -179.99, 151.2093, 77.209]) {
    const sea = (await createPlane({ definition: equalEarth(meridian) })).shape(box(...WORLD));
    expect(areaOf(sea) / whole, String(meridian)).toBeCloseTo(1, 3);
  }
});
