/** The person's Stop, as one run hears it. */

import { namedError } from "./errors.ts";

export function stoppedError(): Error {
  return namedError("StoppedError", "The run was stopped by the person.");
}

export class Stop {
  requested = false;
  /** Ends what the run is waiting for. It waits for one thing at a time. */
  interrupt: (() => void) | undefined;

  request(): void {
    this.requested = true;
    this.interrupt?.();
  }
}
