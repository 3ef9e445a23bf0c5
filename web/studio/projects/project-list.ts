/** The stored projects, with what can be done to each. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import copyIcon from "lucide-static/icons/copy.svg?raw";
import downloadIcon from "lucide-static/icons/download.svg?raw";
import pencilIcon from "lucide-static/icons/pencil.svg?raw";
import trashIcon from "lucide-static/icons/trash-2.svg?raw";
import { iconButton, t } from "tabwire/ui";
import { pickFiles } from "../opening.ts";
import { messageOf } from "../studio.ts";
import { Panel } from "../ui/panel.ts";
import type { Listing } from "./database.ts";
import type { Projects } from "./projects.ts";

type Row = Pick<Listing, "id" | "name"> & { savedAt?: number };

@customElement("project-list")
export class ProjectList extends Panel {
  @property({ attribute: false }) projects!: Projects;
  @property({ attribute: false }) close!: () => void;
  @state() private listings: Row[] = [];
  @state() private editing: { id: string; what: "rename" | "delete" } | undefined;
  @state() private trouble = "";

  protected override firstUpdated(): void {
    void this.act(() => this.projects.saver?.flush());
  }

  protected override updated(changed: Map<string, unknown>): void {
    if (changed.has("editing")) this.querySelector<HTMLElement>("form input, form button")?.focus();
  }

  protected override render(): TemplateResult {
    const { saver, name } = this.projects;
    const unsaved =
      saver && !this.listings.some(({ id }) => id === saver.id) ? [{ id: saver.id, name }] : [];
    return html`
      <div class="actions">
        <button class="primary" @click=${() => this.leave(() => this.projects.create())}>${t("New project")}</button>
        <button @click=${() => this.leave(() => pickFiles(this.studio))}>${t("Open a project file")}</button>
      </div>
      ${this.trouble ? html`<p class="error" role="alert">${this.trouble}</p>` : nothing}
      <ul>${[...unsaved, ...this.listings].map((row) => html`<li class="row">${this.editing?.id === row.id ? this.form(row) : this.entry(row)}</li>`)}</ul>
      <p class="hint">${t("Projects are kept in this browser, for this address. Export one to move it or back it up.")}</p>`;
  }

  private async act(work: () => unknown): Promise<void> {
    Object.assign(this, { trouble: "", editing: undefined });
    try {
      await work();
      this.listings = await this.projects.database.list();
    } catch (error) {
      this.trouble = messageOf(error);
    }
  }

  private leave(work: () => unknown): void {
    this.close();
    void this.studio.attempt(work);
  }

  private entry({ id, name, savedAt }: Row): TemplateResult {
    const { projects } = this;
    const isOpen = id === projects.saver?.id;
    const edit = (what: "rename" | "delete") => () => {
      this.editing = { id, what };
    };
    const when =
      savedAt &&
      new Date(savedAt).toLocaleString(document.documentElement.lang, {
        dateStyle: "medium",
        timeStyle: "short",
      });
    return html`
      <button class="quiet gap project" aria-current=${isOpen} @click=${() => this.leave(() => (isOpen && !projects.saver?.overtaken) || projects.open(id))}>
        <b class="clipped">${name}</b><span class="hint">${when || t("Not saved")}</span>
      </button>
      ${iconButton(pencilIcon, t("Rename {name}", { name }), edit("rename"))}
      ${iconButton(copyIcon, t("Duplicate {name}", { name }), () => this.act(() => projects.duplicate(id)), !savedAt)}
      ${iconButton(downloadIcon, t("Export {name}", { name }), () => this.act(() => projects.export(id)))}
      ${iconButton(trashIcon, t("Delete {name}", { name }), edit("delete"), !savedAt)}`;
  }

  private form({ id, name }: Row): TemplateResult {
    const renaming = this.editing?.what === "rename";
    const submit = (event: Event): void => {
      event.preventDefault();
      const typed = this.querySelector("input")?.value.trim() || name;
      void this.act(() => (renaming ? this.projects.rename(id, typed) : this.projects.delete(id)));
    };
    return html`<form class="row gap" @submit=${submit}>
      ${renaming ? html`<input class="gap" aria-label=${t("Name")} maxlength="120" .value=${name} />` : html`<p class="gap">${t("Delete {name} for good?", { name })}</p>`}
      <button type="button" @click=${() => this.act(() => {})}>${t("Cancel")}</button>
      <button class="primary">${renaming ? t("Rename") : t("Delete")}</button>
    </form>`;
  }
}
