import { messageOf } from "tabwire/facts";
import { t } from "tabwire/ui";
import { factError } from "../codes.ts";
import { NewerFormatError, TooLargeError } from "./project.ts";

export function whyUnreadable(name: string, error: unknown): Error {
  if (error instanceof NewerFormatError) {
    return new Error(
      t(
        "{name} was saved by a newer version of Tabwire. Update Tabwire to open it. It was left untouched.",
        { name },
      ),
    );
  }
  if (error instanceof TooLargeError) return factError("file-unreadable", { name, cause: error });
  const cause = messageOf(error).replace(/\.$/, "");
  return new Error(
    t("{name} is damaged or is no Tabwire project ({cause}). It was left untouched.", {
      name,
      cause,
    }),
  );
}

/** A name for a copy that no other project has. A copy of a copy counts on. */
export function copyName(original: string, taken: { name: string }[]): string {
  const name = original.replace(/ ?[(（](copy|副本)( \d+)?[)）]$/, "");
  const isFree = (copy: string): boolean => taken.every((other) => other.name !== copy);
  let copy = t("{name} (copy)", { name });
  for (let number = 2; !isFree(copy); number++)
    copy = t("{name} (copy {number})", { name, number });
  return copy;
}

export function whyUnsaved(error: unknown): string {
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") {
    return t(
      "Your work is not being saved: this browser's storage is full. Export it, or delete other projects for good.",
    );
  }
  if (name === "VersionError") {
    return t(
      "Your work is not being saved: the stored projects belong to a newer version of Tabwire. Export it, then update.",
    );
  }
  return t(
    "Your work is not being saved: this browser's storage is blocked ({cause}). Export it to keep it.",
    { cause: name || String(error) },
  );
}

export const whatWasLeftOut = (): string =>
  t(
    "The history was left out of the file, and so was each conversation from where it met data that you removed.",
  );

export const whyBackUp = (): string =>
  t("This browser may delete your work when it runs short of space. Export it to back it up.");

export const whichLost = (labels: string[]): string =>
  labels
    .map((label) =>
      t("“{label}” was not yet saved when the studio closed. Open the file again.", { label }),
    )
    .join("\n");
