/** The studio's own errors that commands print too, or that arise in the stage. */

import { declareCodes } from "tabwire/facts";

export const { codes, fact, factError } = declareCodes({
  // Files
  "file-unreadable": "Could not read {name}. {cause}",
  "project-too-large": "It unpacks to more than the limit of {size} MB.",

  // Other hosts
  "download-cancelled": "The download was cancelled.",
  "download-declined": [
    "The person did not allow loading from {host}. Ask what they want instead.",
    "You did not allow loading from {host}. Try again to be asked again.",
  ],
  "geocoder-declined": [
    "The person did not agree to send the addresses. Ask what they want instead.",
    "You did not send the addresses.",
  ],
  "geocoder-stopped":
    "The look-up was stopped after {done} of {count}. Another try goes on from there.",

  // Recipes
  "not-a-recipe": 'That is no recipe: one starts with "{head}".',
  "recipe-newer":
    "This Tabwire reads recipes up to format {format} only. Update it to run this one.",
  "recipe-stepless": 'The recipe has no line that starts "//: step".',
  "recipe-bad-input": "Line {line} of the recipe must be JSON with an id, a file and columns.",
  "recipe-bad-makes": "Line {line} of the recipe must follow a step, and list ids as JSON.",
  "recipe-bad-word":
    'Line {line} of the recipe has "{name}". Use title, about, input, gap, step or makes.',
  "recipe-early-code": 'Line {line} of the recipe is code before any "//: step".',
  "recipe-cannot-hold": '"{label}" brought {parts}, which a recipe cannot hold.',
  "recipe-table-removed":
    'The table "{id}" was removed, but steps use it. Take those out, or give it too.',
  "recipe-needs-table": [
    "The recipe needs a table like {file} (columns: {columns}). Give it with --open.",
    "The recipe needs a table like {file} (columns: {columns}). Open one first.",
  ],
  "recipe-stopped": 'Stopped at step {at} of {count}, "{label}": {cause}',
  "recipe-undone": "{cause}\nNothing was changed.",
  "at-line": "{cause} (line {line})",
  "input-closed": 'The dataset "{id}" is no longer open.',
  "input-lacks-column": "{table} has no column {names}. It has {columns}.",
  "input-wrong-type": 'The column "{name}" of {table} holds {type}, not {wanted}.',
  "input-unlocated": "{table} has no locations. Check that it has its coordinate columns.",
});
