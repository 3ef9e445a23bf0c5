/** The studio in a notebook. It stores nothing, since Python has the project. */

import { html, nothing } from "lit";
import crossIcon from "lucide-static/icons/x.svg?raw";
import { iconButton, t } from "tabwire/ui";
import { projects } from "../projects/index.ts";
import { projectsOf } from "../projects/projects.ts";
import type { Feature, Studio } from "../studio.ts";
import { type NotebookOptions, post } from "./messages.ts";
import { Replica } from "./replica.ts";
import "./notebook.css";

export function inNotebook({ chat, size: [width, height] }: NotebookOptions): Feature {
  let replica: Replica | undefined;
  let count = 0;
  document.body.classList.add("notebook", chat ? "with-chat" : "no-chat");
  document.body.style.setProperty("--shape", String(width / height));

  /** Run code can forge the stage's word, so only numbers and two names pass. */
  function select(studio: Studio, sent: unknown): void {
    const { table, version, rows } = Object(sent);
    if (!(rows instanceof Uint32Array)) return;
    count = rows.length;
    post(
      { type: "selection", table: String(table), version: String(version) },
      new Blob([rows.slice()]),
    );
    studio.changed();
  }

  return {
    async restore(studio) {
      document.addEventListener("tabwire-new", (event) => {
        event.preventDefault();
        projectsOf(studio).switchConversation();
      });
      await studio.sync("joinNotebook", width);
      replica = new Replica(studio);
      await replica.start();
    },

    start(studio) {
      studio.onStage("selected", (sent) => select(studio, sent));
      studio.onStage("rebuilt", () => select(studio, { rows: new Uint32Array() }));
      void studio.ready.finally(() => post({ type: "ready" }));
    },

    chatTitle: projects.chatTitle,

    barStart(studio) {
      const clear = iconButton(crossIcon, t("Select no rows"), () => studio.call("selectNothing"));
      const selection =
        count > 0
          ? html`<b role="status">${t("Rows selected: {count}", { count })}</b>${clear}`
          : html`<span class="hint clipped roomy">${t("Click to select rows. Shift-click or Shift-drag for more.")}</span>`;
      const unsent = html`<span class="hint clipped unsent">${t("Python gets your changes when it is free.")}</span>`;
      return html`${selection}${replica?.isTaken === false ? unsent : nothing}`;
    },
  };
}
