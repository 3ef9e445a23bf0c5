/** What the runtime and its client report. */

import { declareCodes } from "./facts.ts";

export const { codes, fact, factError } = declareCodes({
  // Changes. A card marks a line by its `verb`, and stresses its `to`.
  "value-changed": "{path}: {from} → {to}",
  "items-changed": ["{path}: {verb} {items}", "Changed the list {path}."],
  "effect-added": ["{name} (not saved)", "Added something that is not saved: {name}."],
  meanwhile: "Meanwhile, perhaps not by this run: {change}",
  more: ["… and {count} more", "There is more under the details."],

  // Problems
  "still-busy": "The app was still busy {seconds} s after the code ended.",

  // Errors
  "did-you-mean": "Did you mean {name}?",
  "there-are": "There are: {names}.",
  "there-are-none": "There are none.",
  "bad-option": ["{method}: {name} must be {wants}.{hint}", "{name} must be {wants}."],
  "code-threw": ["{error}", "The code met an error: {error}"],
  "check-false": "The check {label} is false.",
  stopped: ["The run was stopped by the person.", "You stopped this run."],
  "timed-out": [
    "The code was still running after {seconds} s and was stopped. Look for an endless loop or a promise that never settles, or do less in one run.",
    "The code took more than {seconds} s, and was stopped.",
  ],
  "not-responding": "The app stopped responding.",
  rebuilt: [
    "{cause} The app was rebuilt as it was before this run; `scratch` is empty again.",
    "{cause} The app was rebuilt as it was before this run.",
  ],
  rejected: [
    "The person rejected this code, so it was not run. Ask what they want instead.",
    "You rejected this code, so it was not run.",
  ],
  discarded: [
    "The person saw what this code did and discarded it. Ask what they want instead.",
    "You discarded what this code did.",
  ],
  "host-refused": [
    "Loading from {host} is not allowed. The person can allow it in Settings.",
    "Loading from {host} is not allowed. You can allow it in Settings.",
  ],
  "host-silent": "{host} did not answer, or does not let other sites read it (CORS).",
  "host-redirects": "{host} answered with a redirect. Use the address that it leads to.",
  "host-sent-too-much": "{host} sent more than the limit of {most} MB.",
});
