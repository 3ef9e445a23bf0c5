/** The layers from the top down: to search, select, hide and reorder, by pointer or by keys. */

import { compact, xor } from "es-toolkit";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { classMap } from "lit/directives/class-map.js";
import downIcon from "lucide-static/icons/arrow-down.svg?raw";
import upIcon from "lucide-static/icons/arrow-up.svg?raw";
import bracesIcon from "lucide-static/icons/braces.svg?raw";
import copyIcon from "lucide-static/icons/copy.svg?raw";
import eyeIcon from "lucide-static/icons/eye.svg?raw";
import hiddenIcon from "lucide-static/icons/eye-off.svg?raw";
import plusIcon from "lucide-static/icons/plus.svg?raw";
import trashIcon from "lucide-static/icons/trash-2.svg?raw";
import alertIcon from "lucide-static/icons/triangle-alert.svg?raw";
import { isDataLayer, type Layer } from "tabwire/maplibre";
import { icon, iconButton, t } from "tabwire/ui";
import { isHidden } from "../../style-editor/changes.ts";
import { EditorPanel, idsOf } from "../../style-editor/editor.ts";
import { withText } from "../../widgets/fields.ts";
import { addLayer } from "./add-layer.ts";
import { duplicate, moveTo, nudge, remove, toggleVisibility } from "./layer-actions.ts";
import { layerIcon } from "./layer-icon.ts";

type Modifiers = Partial<Pick<MouseEvent, "shiftKey" | "ctrlKey" | "metaKey">>;

interface Row {
  layer: Layer;
  /** Its place in the style, from the bottom. */
  index: number;
  isData: boolean;
}

@customElement("layer-list")
export class LayerList extends EditorPanel {
  @state() private search = "";
  /** The layer that the keys act from. */
  @state() private cursor: string | undefined;
  @state() private drop: { index: number; above: boolean } | undefined;
  /** Where a range that is selected with Shift starts. */
  private anchor: string | undefined;
  private isDragging = false;
  private revealed = "";

  private rows(): Row[] {
    const { style } = this.editor;
    const words = this.search.toLowerCase().split(/\s+/);
    return style.layers
      .map((layer, index) => ({ layer, index, isData: isDataLayer(layer, style) }))
      .filter(({ layer, isData }) => {
        const kind = isData ? t("Your data") : "";
        const text = [layer.id, layer.type, layer["source-layer"], kind].join(" ").toLowerCase();
        return words.every((word) => text.includes(word));
      })
      .reverse();
  }

  protected override willUpdate(): void {
    const ids = this.editor.selected.map(({ id }) => id);
    const isFromElsewhere =
      ids.length === 1 && !this.revealed.startsWith(`${ids[0]}\n`) && ids[0] !== this.cursor;
    const isRenamed =
      ids.length === 1 && !this.editor.style.layers.some(({ id }) => id === this.cursor);
    if (isRenamed || (isFromElsewhere && !this.contains(document.activeElement)))
      this.cursor = this.anchor = ids[0];
  }

  protected override updated(): void {
    const row = this.querySelector(".layer.cursor");
    const place = `${this.cursor}\n${row?.id}`;
    if (place !== this.revealed) row?.scrollIntoView({ block: "nearest" });
    this.revealed = place;
  }

  protected override render(): TemplateResult {
    const { editor } = this;
    const rows = this.rows();
    const selected = new Set(editor.selected);
    const none = selected.size === 0;
    const cursor = rows.find(({ layer }) => layer.id === this.cursor);
    // Data may lie between the basemap's layers, so each run of one kind gets its own heading.
    const groups: Row[][] = [];
    for (const row of rows) {
      if (groups.at(-1)?.[0]?.isData === row.isData) groups.at(-1)?.push(row);
      else groups.push([row]);
    }
    const group = (members: Row[]): TemplateResult => {
      const title = members[0]?.isData ? t("Your data") : t("Basemap");
      return html`<div role="group" aria-label=${title} class=${members[0]?.isData ? "own" : ""}>
        <div class="heading" aria-hidden="true">${title}</div>
        ${members.map((row) => this.row(row, selected.has(row.layer)))}
      </div>`;
    };
    return html`
      <div class="row">
        <input type="search" class="gap" aria-label=${t("Search layers")} placeholder=${t("Search layers")} @input=${withText((text) => (this.search = text))} />
        ${iconButton(plusIcon, t("Add a layer"), () => addLayer(editor))}
      </div>
      ${rows.length === 0 ? html`<p class="hint">${t("No layer matches.")}</p>` : nothing}
      <div class="layers" role="listbox" tabindex="0" aria-multiselectable="true" aria-label=${t("Layers")} ?hidden=${rows.length === 0}
        aria-activedescendant=${cursor ? `layer-${cursor.index}` : nothing} @keydown=${this.press}>${groups.map(group)}</div>
      <div class="row tools">
        <span class="hint gap" role="status">${none ? t("{count} layers", { count: rows.length }) : t("{count} selected", { count: selected.size })}</span>
        ${iconButton(upIcon, t("Move up"), () => nudge(editor, 1), none)}
        ${iconButton(downIcon, t("Move down"), () => nudge(editor, -1), none)}
        ${iconButton(eyeIcon, t("Show or hide"), () => toggleVisibility(editor), none)}
        ${iconButton(copyIcon, t("Duplicate the layers"), () => duplicate(editor), none)}
        ${iconButton(trashIcon, t("Delete the layers"), () => remove(editor), none)}
      </div>`;
  }

  private row({ layer, index }: Row, isSelected: boolean): TemplateResult {
    const { editor, drop } = this;
    const hidden = isHidden(layer);
    const isBroken = this.studio.troubles.some((trouble) => trouble.layer === layer.id);
    const classes = {
      off: hidden,
      cursor: layer.id === this.cursor,
      "drop-above": drop?.index === index && drop.above,
      "drop-below": drop?.index === index && !drop.above,
    };
    const toggle = (event: Event): void => {
      event.stopPropagation();
      toggleVisibility(editor, isSelected ? editor.selected : [layer]);
    };
    const start = (event: DragEvent): void => {
      if (!isSelected) this.choose(layer.id);
      event.dataTransfer?.setData("application/x-layer", layer.id);
      this.isDragging = true;
    };
    const over = (event: DragEvent): void => {
      if (!this.isDragging) return;
      event.preventDefault();
      const { top, height } = (event.currentTarget as Element).getBoundingClientRect();
      const above = event.clientY < top + height / 2;
      if (this.drop?.index !== index || this.drop.above !== above) this.drop = { index, above };
    };
    const land = (event: DragEvent): void => {
      over(event);
      if (this.drop) moveTo(editor, index + (this.drop.above ? 1 : 0));
    };
    const end = (): void => {
      [this.drop, this.isDragging] = [undefined, false];
    };
    const isTyped = editor.drafts.has(layer.id);
    const label = compact([layer.id, hidden && t("hidden"), isBroken && t("broken")]).join(", ");
    return html`<div id="layer-${index}" class="row layer ${classMap(classes)}" role="option" aria-selected=${isSelected} aria-label=${label}
      draggable="true" @click=${(event: MouseEvent) => this.choose(layer.id, event)} @dblclick=${this.rename}
      @dragstart=${start} @dragenter=${over} @dragover=${over} @drop=${land} @dragend=${end}>
      ${layerIcon(layer)}<span class="gap clipped">${layer.id}</span>
      ${isTyped ? html`<span class="hint row" title=${t("Has JSON that is not applied yet")}>${icon(bracesIcon)}</span>` : nothing}
      ${isBroken ? html`<span class="error row">${icon(alertIcon)}</span>` : nothing}
      <span class="eye" title=${t("Show or hide")} @click=${toggle} @dblclick=${(event: Event) => event.stopPropagation()}>${icon(hidden ? hiddenIcon : eyeIcon)}</span>
    </div>`;
  }

  private choose(id: string, keys: Modifiers = {}): void {
    const { editor } = this;
    const shown = this.rows().map(({ layer }) => layer.id);
    this.cursor = id;
    if (keys.shiftKey && this.anchor !== undefined && shown.includes(this.anchor)) {
      const ends = [shown.indexOf(this.anchor), shown.indexOf(id)];
      editor.select(shown.slice(Math.min(...ends), Math.max(...ends) + 1));
      return;
    }
    this.anchor = id;
    editor.select(keys.ctrlKey || keys.metaKey ? xor(idsOf(editor.selected), [id]) : [id]);
  }

  private rename(): void {
    this.parentElement?.querySelector<HTMLInputElement>(".layer-name")?.select();
  }

  private press(event: KeyboardEvent): void {
    const { editor } = this;
    const shown = this.rows().map(({ layer }) => layer.id);
    const at = shown.indexOf(this.cursor ?? "");
    const command = event.ctrlKey || event.metaKey;
    const goTo = (index: number): void => {
      const id = shown[Math.max(0, Math.min(shown.length - 1, index))];
      if (command) this.cursor = id;
      else if (id !== undefined) this.choose(id, event);
    };
    const plain: Record<string, () => unknown> = {
      ArrowUp: () => (event.altKey ? nudge(editor, 1) : goTo(at - 1)),
      ArrowDown: () => (event.altKey ? nudge(editor, -1) : goTo(at + 1)),
      PageUp: () => goTo(at - 10),
      PageDown: () => goTo(at + 10),
      Home: () => goTo(0),
      End: () => goTo(shown.length),
      " ": () => this.cursor !== undefined && this.choose(this.cursor, { ctrlKey: true }),
      F2: () => this.rename(),
      Delete: () => remove(editor),
      Backspace: () => remove(editor),
      Escape: () => editor.clear(),
    };
    const letters: Record<string, () => unknown> = command
      ? { a: () => editor.select(shown), d: () => duplicate(editor) }
      : { h: () => toggleVisibility(editor) };
    const act = plain[event.key] ?? letters[event.key.toLowerCase()];
    if (!act) return;
    event.preventDefault();
    act();
  }
}
