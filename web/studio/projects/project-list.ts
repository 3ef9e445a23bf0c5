/** The stored projects, with what can be done to each. */

import { sortBy } from "es-toolkit";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import copyIcon from "lucide-static/icons/copy.svg?raw";
import downloadIcon from "lucide-static/icons/download.svg?raw";
import pencilIcon from "lucide-static/icons/pencil.svg?raw";
import trashIcon from "lucide-static/icons/trash-2.svg?raw";
import { iconButton, t } from "tabwire/ui";
import { pickFiles } from "../open/files.ts";
import { plainWords } from "../plain-words.ts";
import { tick } from "../widgets/fields.ts";
import { Panel } from "../widgets/panel.ts";
import type { Listing } from "./database.ts";
import { whatWasLeftOut, whyBackUp } from "./messages.ts";
import { type Projects, TRASH_DAYS } from "./projects.ts";

type Row = Pick<Listing, "id" | "name"> & { savedAt?: number };

/** A click changes the rows, so the second of a double click would land on another button. */
const firstClickOnly = {
  capture: true,
  handleEvent(event: MouseEvent): void {
    if (event.detail < 2) return;
    event.stopPropagation();
    event.preventDefault();
  },
};

/** New rows go last, so that a copy which arrives late moves no button from under the pointer. */
function inOrderOf(shown: Row[], rows: Row[]): Row[] {
  const places = new Map(shown.map(({ id }, at) => [id, at]));
  return sortBy(rows, [({ id }) => places.get(id) ?? shown.length]);
}

const timeOf = (epoch: number): string =>
  new Date(epoch).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });

@customElement("project-list")
export class ProjectList extends Panel {
  @property({ attribute: false }) projects!: Projects;
  @property({ attribute: false }) close!: () => void;
  @state() private listings: Row[] = [];
  @state() private editing: { id: string; what: "rename" | "erase" } | undefined;
  @state() private trash: Listing[] = [];
  @state() private withRemoved = false;
  @state() private hasLeftOut = false;
  @state() private trouble = "";

  protected override firstUpdated(): void {
    void this.act(() => this.projects.saver?.flush());
  }

  protected override updated(changed: Map<string, unknown>): void {
    if (changed.has("editing"))
      this.querySelector<HTMLElement>("form input, form [type=button]")?.focus();
  }

  protected override render(): TemplateResult {
    const { saver, name } = this.projects;
    const unsaved =
      saver && !this.listings.some(({ id }) => id === saver.id) ? [{ id: saver.id, name }] : [];
    const items = <T extends Row>(rows: T[], entry: (row: T) => TemplateResult) =>
      html`<ul @click=${firstClickOnly}>${repeat(
        rows,
        ({ id }) => id,
        (row) =>
          html`<li class="row">${this.editing?.id === row.id ? this.form(row) : entry(row)}</li>`,
      )}</ul>`;
    const trash = html`<section aria-label=${t("Trash")}>
      <b>${t("Trash")}</b>
      <p class="hint">${t("A project stays here for {count} days.", { count: TRASH_DAYS })}</p>
      ${items(this.trash, (row) => this.deletedEntry(row))}
    </section>`;
    const include = (isOn: boolean): void => {
      this.withRemoved = isOn;
    };
    return html`
      <div class="actions">
        <button class="primary" @click=${() => this.leave(() => this.projects.create())}>${t("New project")}</button>
        <button @click=${() => this.leave(() => pickFiles(this.studio))}>${t("Open a project file")}</button>
      </div>
      ${this.trouble ? html`<p class="error" role="alert">${this.trouble}</p>` : nothing}
      ${items([...unsaved, ...this.listings], (row) => this.entry(row))}
      ${this.hasLeftOut ? html`<p role="status">${whatWasLeftOut()} ${t("To have them, tick the box and export again.")}</p>` : nothing}
      ${tick(t("Include removed data in an export"), this.withRemoved, include)}
      <p class="hint">${t("Projects are kept in this browser, for this address.")} ${this.projects.isEvictable ? whyBackUp() : t("Export one to move it or back it up.")}</p>
      ${this.trash.length > 0 ? trash : nothing}`;
  }

  private async act(work: () => unknown): Promise<void> {
    Object.assign(this, { trouble: "", hasLeftOut: false, editing: undefined });
    try {
      await work();
      const { database } = this.projects;
      const [listings, trash] = await Promise.all([database.list(), database.list("trash")]);
      [this.listings, this.trash] = [inOrderOf(this.listings, listings), trash];
    } catch (error) {
      this.trouble = plainWords(error);
    }
  }

  private async export(id: string): Promise<void> {
    this.hasLeftOut = await this.projects.export(id, this.withRemoved);
  }

  /** A full storage has no room even to note a deletion, and only erasing makes room. */
  private async delete(id: string): Promise<void> {
    await this.projects.delete(id).catch((error) => {
      if (error?.name !== "QuotaExceededError") throw error;
      this.editing = { id, what: "erase" };
    });
  }

  private edit(id: string, what: "rename" | "erase"): void {
    this.editing = { id, what };
  }

  private leave(work: () => unknown): void {
    this.close();
    void this.studio.attempt(work);
  }

  private entry({ id, name, savedAt }: Row): TemplateResult {
    const { projects } = this;
    const isOpen = id === projects.saver?.id;
    return html`
      <button class="quiet item gap project" aria-current=${isOpen} @click=${() => this.leave(() => (isOpen && !projects.saver?.overtaken) || projects.open(id))}>
        <b class="clipped">${name}</b><span class="hint">${savedAt ? timeOf(savedAt) : t("Not saved")}</span>
      </button>
      ${iconButton(pencilIcon, t("Rename {name}", { name }), () => this.edit(id, "rename"))}
      ${iconButton(copyIcon, t("Duplicate {name}", { name }), () => this.act(() => projects.duplicate(id)), !savedAt)}
      ${iconButton(downloadIcon, t("Export {name}", { name }), () => this.act(() => this.export(id)))}
      ${iconButton(trashIcon, t("Delete {name}", { name }), () => this.act(() => this.delete(id)), !savedAt)}`;
  }

  private deletedEntry({ id, name, deletedAt = 0 }: Listing): TemplateResult {
    return html`
      <div class="gap deleted"><b class="clipped">${name}</b><span class="hint">${timeOf(deletedAt)}</span></div>
      <button aria-label=${t("Restore {name}", { name })} @click=${() => this.act(() => this.projects.restore(id))}>${t("Restore")}</button>
      ${iconButton(trashIcon, t("Delete {name} for good", { name }), () => this.edit(id, "erase"))}`;
  }

  /** Cancel comes last, under the pointer that has just clicked the trash icon. */
  private form({ id, name }: Row): TemplateResult {
    const renaming = this.editing?.what === "rename";
    const submit = (event: Event): void => {
      event.preventDefault();
      const typed = this.querySelector("input")?.value.trim() || name;
      void this.act(() =>
        renaming ? this.projects.rename(id, typed) : this.projects.delete(id, true),
      );
    };
    return html`<form class="row gap" @submit=${submit}>
      ${renaming ? html`<input class="gap" aria-label=${t("Name")} maxlength="120" .value=${name} />` : html`<p class="gap">${t("Delete {name} for good?", { name })}</p>`}
      <button class="primary">${renaming ? t("Rename") : t("Delete")}</button>
      <button type="button" @click=${() => this.act(() => {})}>${t("Cancel")}</button>
    </form>`;
  }
}
