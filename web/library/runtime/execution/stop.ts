/** The person's Stop, as one run hears it. */

import { fact } from "../codes.ts";
import { namedError } from "../errors.ts";

export function stoppedError(): Error {
  return namedError("StoppedError", fact("stopped"));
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
