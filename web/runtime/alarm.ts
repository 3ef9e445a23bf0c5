/**
 * Time limits, of which each run sets several and seldom reaches one. They share a timer, because
 * starting and clearing one for each would cost more than a short run's own work.
 */

interface Alarm {
  at: number;
  ring(): void;
}

/** A timer that is set for longer fires at once. */
const LONGEST_MS = 2 ** 31 - 1;

const alarms = new Set<Alarm>();
let timer: ReturnType<typeof setTimeout> | undefined;
let due = 0;

function wakeBy(at: number, now: number): void {
  // A timer that is overdue may never come: code can clear all of a page's timers.
  if (now < due && due <= at) return;
  clearTimeout(timer);
  due = at;
  timer = setTimeout(wake, Math.min(Math.ceil(at - now), LONGEST_MS));
}

function wake(): void {
  const now = performance.now();
  due = 0;
  for (const alarm of [...alarms]) {
    if (alarm.at > now) wakeBy(alarm.at, now);
    else if (alarms.delete(alarm)) queueMicrotask(alarm.ring);
  }
}

/** Calls `ring` after `ms`, unless the returned function is called first. */
export function setAlarm(ms: number, ring: () => void): () => void {
  const now = performance.now();
  const alarm = { at: now + ms, ring };
  alarms.add(alarm);
  wakeBy(alarm.at, now);
  return () => void alarms.delete(alarm);
}
