/**
 * Keeps animation frames coming in a hidden tab or an off-screen frame, where the browser sends
 * none and anything that waits for a drawing would wait for ever. A worker's timer is not slowed.
 */

import { ownSockets } from "../effects/intercept.ts";

const TIMER = "onmessage = (event) => setTimeout(() => postMessage(0), event.data)";
const HIDDEN_MS = 16;
const OVERDUE_MS = 200;

export function keepFramesComing(): void {
  const request = requestAnimationFrame.bind(globalThis);
  const cancel = cancelAnimationFrame.bind(globalThis);
  const timer = new Worker(URL.createObjectURL(new Blob([TIMER], { type: "text/javascript" })));
  ownSockets.add(timer);
  const waiting = new Map<number, FrameRequestCallback>();
  let lastFrame = 0;
  let armed = false;

  const arm = (): void => {
    if (armed || waiting.size === 0) return;
    armed = true;
    timer.postMessage(document.hidden ? HIDDEN_MS : OVERDUE_MS);
  };

  timer.onmessage = () => {
    armed = false;
    if (document.hidden || performance.now() - lastFrame >= OVERDUE_MS) {
      for (const [id, callback] of [...waiting]) {
        if (!waiting.delete(id)) continue;
        cancel(id);
        try {
          callback(performance.now());
        } catch (error) {
          reportError(error);
        }
      }
    }
    arm();
  };

  globalThis.requestAnimationFrame = (callback) => {
    const id = request((time) => {
      waiting.delete(id);
      lastFrame = performance.now();
      callback(time);
    });
    waiting.set(id, callback);
    arm();
    return id;
  };
  globalThis.cancelAnimationFrame = (id) => {
    waiting.delete(id);
    cancel(id);
  };
}
