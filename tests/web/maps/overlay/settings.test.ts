import { featureFilter } from "@maplibre/maplibre-gl-style-spec";
import { expect, test } from "vitest";
import {
  ANNOTATION_RULES,
  amended,
  KEY,
  LEGEND_RULES,
  settingsOf,
  writeSettings,
} from "../../../../web/maps/overlay/settings.ts";
import { stateAt, timedFilter } from "../../../../web/maps/timeline/time.ts";
import { moveCode } from "../../../../web/studio/panels/map-elements/edits.ts";

const note = { id: 'a"); alert(1); ("', type: "note", text: "Here", at: [1, 2] };
const styled = (stored) => ({ sources: {}, layers: [], metadata: { [KEY]: stored } });

test("whatever breaks a rule in stored settings is passed over", () => {
  const annotations = [null, { id: "x", type: "video" }, { ...note, at: [1, 200], onload: "x" }];
  const { at: _, ...sound } = note;
  expect(settingsOf(styled({ format: 1, annotations, legend: 5, tooltips: {} }))).toEqual({
    ...settingsOf(undefined),
    annotations: [sound],
  });
});

test("settings that hold nothing leave no trace, and a newer format is not overwritten", () => {
  const style = styled({ format: 1, annotations: [note] });
  writeSettings(style, settingsOf(undefined));
  expect(style).toEqual({ sources: {}, layers: [] });
  expect(() => writeSettings(styled({ format: 3 }), settingsOf(undefined))).toThrow(
    "newer Tabwire",
  );
});

test("a wrong option is named with what would be right", () => {
  expect(() => amended("set", ANNOTATION_RULES, {}, { at: [10, 120] })).toThrow(
    "at must be [longitude, latitude]",
  );
  expect(() => amended("set", LEGEND_RULES, {}, { positon: 1 })).toThrow(
    'no option "positon". It has place',
  );
});

test("only a sound move of something that exists becomes code", () => {
  const settings = settingsOf(styled({ format: 1, annotations: [note] }));
  const calls = [];
  const code = moveCode({ ids: [note.id], field: "at", to: [3, 4] }, settings);
  new Function("annotations", code)({ set: (...values) => calls.push(values) });
  expect(calls).toEqual([[note.id, { at: [3, 4] }]]);
  for (const forged of [
    null,
    { ids: ["other"], field: "at", to: [3, 4] },
    { ids: [note.id], field: "text", to: "words" },
    { ids: [], field: "place", to: [0, "1); steal("] },
  ]) {
    expect(moveCode(forged, settings)).toBeUndefined();
  }
});

test("the time clause joins a layer's own filter once, and comes off again", () => {
  const own = [">", ["get", "v"], 1];
  const timed = timedFilter(own, "t");
  expect(timedFilter(timed, "t")).toEqual(timed);
  expect(timedFilter(timed, undefined)).toEqual(own);
  expect(timedFilter(timedFilter(undefined, "t"), undefined)).toBeUndefined();
  const extended = [...timedFilter(undefined, "t"), own];
  expect(timedFilter(extended, "t")).toEqual(timed);

  const DAY = 86_400_000;
  const rows = [{ t: 0 }, { t: 5 * DAY }, { t: 9 * DAY }, {}].map((row) => ({ ...row, v: 2 }));
  const passing = (timeline, time) => {
    const { filter } = featureFilter(
      timedFilter([">", "v", 1], "t"),
      "filter",
      stateAt(timeline, time),
    );
    return rows.map((properties) => filter({ zoom: 0 }, { properties }));
  };
  expect(passing({}, null)).toEqual([true, true, true, true]);
  expect(passing({}, 6 * DAY)).toEqual([true, true, false, false]);
  expect(passing({ days: 2 }, 6 * DAY)).toEqual([false, true, false, false]);
});
