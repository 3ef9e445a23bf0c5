/** A summary of the browser's own performance entries. Times are in milliseconds. */

import { serialize } from "../../library/runtime/describe/serialize.ts";

const MOST = 10;

interface Paint extends PerformanceEntry {
  element: Element | null;
  url: string;
}

interface Shift extends PerformanceEntry {
  value: number;
  hadRecentInput: boolean;
  sources: { node: Node | null }[];
}

type Resource = PerformanceResourceTiming & { renderBlockingStatus: string };

function entriesOf<Entry extends PerformanceEntry>(type: string, since: number): Entry[] {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords() as Entry[];
  observer.disconnect();
  return entries.filter(({ startTime }) => performance.timeOrigin + startTime >= since);
}

const largest = <T>(items: T[], size: (item: T) => number): T[] =>
  items.toSorted((a, b) => size(b) - size(a)).slice(0, MOST);

function partsOf({ startTime, element, url }: Paint, resources: Resource[]): object {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const firstByte = navigation?.responseStart ?? 0;
  const resource = resources.find(({ name }) => name === url);
  const requested = Math.max(firstByte, resource?.requestStart || resource?.startTime || 0);
  const loaded = Math.min(startTime, Math.max(requested, resource?.responseEnd ?? 0));
  return {
    ms: Math.round(startTime),
    element: serialize(element).value,
    url: url.slice(0, 200) || undefined,
    firstByte: Math.round(firstByte),
    loadDelay: Math.round(requested - firstByte),
    loadTime: Math.round(loaded - requested),
    renderDelay: Math.round(startTime - loaded),
  };
}

/** The worst burst of shifts: at most 5 s long, with no gap of a second. */
function cumulative(shifts: Shift[]): number {
  let [worst, sum, first, last] = [0, 0, 0, Number.NEGATIVE_INFINITY];
  for (const { startTime, value } of shifts) {
    if (startTime - last > 1000 || startTime - first > 5000) [sum, first] = [0, startTime];
    sum += value;
    last = startTime;
    worst = Math.max(worst, sum);
  }
  return worst;
}

/** `since` is in epoch milliseconds. */
export function timings(since: number): object {
  const resources = entriesOf<Resource>("resource", since);
  const paint = entriesOf<Paint>("largest-contentful-paint", since).at(-1);
  const shifts = entriesOf<Shift>("layout-shift", since).filter((shift) => !shift.hadRecentInput);
  const tasks = entriesOf("longtask", since);
  const blocking = resources.filter((entry) => entry.renderBlockingStatus === "blocking");
  return {
    lcp: paint ? partsOf(paint, resources) : null,
    cls: Number(cumulative(shifts).toFixed(4)),
    layoutShifts: largest(shifts, ({ value }) => value).map(({ startTime, value, sources }) => ({
      at: Math.round(startTime),
      score: Number(value.toFixed(4)),
      elements: sources.map(({ node }) => serialize(node).value),
    })),
    longTasks: largest(tasks, ({ duration }) => duration).map(({ startTime, duration }) => ({
      at: Math.round(startTime),
      ms: Math.round(duration),
    })),
    renderBlocking: largest(blocking, ({ duration }) => duration).map(({ name, duration }) => ({
      url: name,
      ms: Math.round(duration),
    })),
  };
}
