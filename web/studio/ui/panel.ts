import { LitElement } from "lit";
import { property } from "lit/decorators.js";
import type { Studio } from "../studio.ts";

/** A view of the studio. It draws into the page itself, so one style sheet serves all. */
export class Panel extends LitElement {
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

  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}
