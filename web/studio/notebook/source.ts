/** The part of Python's own studio, which has the last word on what the map is. */

import { base64Of } from "tabwire/maps/style";
import type { Parts } from "../projects/project.ts";
import { projectsOf } from "../projects/projects.ts";
import type { Studio } from "../studio.ts";
import { isAlike, type Outline, outlineOf, read, written } from "./revisions.ts";

export function offerToNotebooks(studio: Studio) {
  const { session } = studio;
  /** Of the revision that the notebooks were last told of. */
  let told: { outline: Outline; parts: Parts } | undefined;
  return {
    /** Nothing if it is as it was last time, unless the `whole` is wanted. */
    async revision(whole: boolean) {
      await session.refresh();
      const now = projectsOf(studio).present();
      const outline = outlineOf(now);
      if (!whole && isAlike(told?.outline, outline)) return null;
      const { version, body } = await written(now, whole ? undefined : told?.parts);
      // The other views go on from the parts that they have, of which only the turns' can differ.
      const parts = whole ? new Map([...(told?.parts ?? []), ...version.parts]) : version.parts;
      told = { outline, parts };
      return { base64: await base64Of(body), hosts: now.hosts };
    },

    async takeRevision([body]: [File], hosts: string[]): Promise<void> {
      const { project, parts } = await read(body, told?.parts, hosts);
      const projects = projectsOf(studio);
      await session.load(project);
      projects.takeTalks(project);
      session.hosts.reset(hosts);
      await session.refresh();
      told = { outline: outlineOf(projects.present()), parts };
    },
  };
}
