/** Tells the person when the history lets steps go, and when a step is back without all it had. */

import { t } from "tabwire/ui";
import type { Studio } from "../../studio.ts";

export function watchHistory(studio: Studio): void {
  const { session } = studio;
  let seen: typeof session.history | undefined;
  let incomplete = new Set<string>();
  const look = (): void => {
    const [was, is] = [seen, session.history];
    if (was === is) return;
    seen = is;
    const isSameProject = was?.steps.some((step) => is.steps.includes(step));
    const count = (is.dropped ?? 0) - (was?.dropped ?? 0);
    if (isSameProject && count > 0)
      studio.tell(
        t("The history is full. Its {count} oldest steps can no longer be undone.", { count }),
      );

    const steps = session.stepsInForce.filter(({ lost }) => lost.length > 0);
    const lost = new Set(steps.flatMap((step) => (incomplete.has(step.id) ? [] : step.lost)));
    incomplete = new Set(steps.map(({ id }) => id));
    if (lost.size > 0) studio.tell(lostWords([...lost]));
  };
  studio.addEventListener("change", look);
  studio.onStage("rebuilt", () => {
    seen = undefined;
  });
  look();
}

export const lostWords = (lost: string[]): string =>
  t("Not saved, so gone since the page was loaded again: {what}", { what: lost.join(", ") });
