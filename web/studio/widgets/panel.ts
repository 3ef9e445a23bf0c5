import { LitElement } from "lit";
import { property } from "lit/decorators.js";
import type { Studio } from "../studio.ts";

/** An element that draws into the page itself, so one style sheet serves all. */
export class PlainElement extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}

/** A view that is drawn again whenever the studio changes. */
export class Panel extends PlainElement {
  @property({ attribute: false }) studio!: Studio;
  private readonly redraw = (): void => this.requestUpdate();

  override connectedCallback(): void {
    super.connectedCallback();
    this.studio.addEventListener("change", this.redraw);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.studio.removeEventListener("change", this.redraw);
  }
}
