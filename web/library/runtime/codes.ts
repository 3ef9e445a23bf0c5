/** What the runtime and its client report. */

import { declareCodes } from "./facts.ts";

export const { codes, fact, factError } = declareCodes({
  // Changes. A card marks a line by its `verb`, and stresses its `to`.
  "value-changed": ["{path}: {from} → {to}", "{place}: {from} → {to}"],
  "counter-changed": ["{path}: {from} → {to}", "{place}: {from} → {to}"],
  "items-added": ["{path}: {verb} {items}", "{place}: added {names}"],
  "items-removed": ["{path}: {verb} {items}", "{place}: removed {names}"],
  "items-changed": ["{path}: {verb} {items}", "Changed the list {path}."],
  "one-item": "1 item",
  "some-items": "{count} items",
  "effect-added": ["{name} (not saved)", "Added something that is not saved: {name}."],
  meanwhile: "Meanwhile, perhaps not by this run: {change}",
  more: ["… and {count} more", "There is more under the details."],

  // Problems
  "still-busy": "The app was still busy {seconds} s after the code ended.",
  "snapshot-live": [
    'The snapshots of "{name}" hold its live data, so they are copied from now on. The developer should return a copy.',
    "The app gave live data as its snapshot of “{name}”. It is copied from now on.",
  ],
  "not-persisted": ['"{name}" could not be saved: {cause}', "“{name}” could not be saved: {cause}"],
  unanswered: "a request that has yet to be answered, and may still change something",

  // Leftovers
  lasting: "Cannot be undone: {what}",
  perhaps: "{what}, perhaps not by this run",
  "not-restored": ['"{name}" is not as it should be: {change}', "not taken back: {change}"],
  "edit-kept": [
    `"{name}" also changed meanwhile. That may be the person's work, so it stays: {change}`,
    "an edit that may be yours or a peer's: {change}",
  ],
  "edited-again": [
    "This change of the run's was edited again, perhaps by the person, so it cannot be taken back: {change}",
    "a change of this run's that was edited again, and so cannot be taken back: {change}",
  ],
  "conflict-kept": "a later edit was kept, so not {change}",
  "edited-since": "a part that the run wrote and that somebody has edited since",
  "no-rollback": [
    'Any change to "{name}" stays: the app cannot roll it back.',
    "any change to “{name}”, which the app cannot take back",
  ],
  "unseen-parts": [
    'Any change to these stays, as snapshots of "{name}" do not see them: {parts}',
    "any change to these parts of “{name}”: {parts}",
  ],
  "rollback-failed": "The rollback failed. {cause}",
  "not-removed": "{name}, which could not be removed: {cause}",
  "page-changed": ["a change on the page that no snapshot holds", "a change on the page"],
  "canvas-changed": ["a change on a canvas that no snapshot holds", "a change in a drawing"],
  "getters-changed": [
    'a change to what the getters of "{name}" give, which no snapshot holds',
    "a change inside “{name}”",
  ],
  "store-changed": ['a change to the Pinia store "{name}"', "a change inside “{name}”"],
  "element-added": "an element that was added to the page",
  "address-changed": "a change of the page's address",
  "request-sent": "the request {method} {path}",
  "message-sent": ["a message on the WebSocket {path}", "a message that was sent to {path}"],
  "server-called": ["the call of server.{name}()", "the call of {name} on the server"],
  "storage-written": 'a write to "{key}" in {place}',
  "cookie-set": 'the cookie "{name}"',
  "clipboard-written": "a write to the clipboard",

  // Errors
  "did-you-mean": "Did you mean {name}?",
  "there-are": "There are: {names}.",
  "there-are-none": "There are none.",
  "bad-option": ["{method}: {name} must be {wants}.{hint}", "{name} must be {wants}."],
  "code-threw": ["{error}", "The code met an error: {error}"],
  "check-false": "The check {label} is false.",
  stopped: ["The run was stopped by the person.", "You stopped this run."],
  closed: "The tool is closed, so it runs no more code.",
  "empty-code": "The code is empty, so nothing was run.",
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
  "call-rejected": [
    "The person rejected {call}, so it was not made. Ask what they want instead.",
    "You rejected {call}, so it was not made.",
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
  "host-closed":
    "{host} does not let other sites read it (CORS). Download the file, and open that.",
  "host-cut-off": "The download from {host} broke off. Try again.",
  "host-redirects": "{host} answered with a redirect. Use the address that it leads to.",
  "redirect-refused": [
    "{host} redirects to another host, and the person did not allow that.",
    "{host} redirects to another host, and you did not allow that. Try again to be asked again.",
  ],
  "redirect-closed":
    "{host} redirects to a page that other sites may not read, as a sign-in page is. Download the file, and open that.",
  "host-sent-too-much": "{host} sent more than the limit of {most} MB.",
});
