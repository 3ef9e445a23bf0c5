/** The audit of the present view, and the map as colour-blind people see it. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { equal, type Finding, type Vision } from "tabwire/maps/style";
import { t } from "tabwire/ui";
import { EditorPanel } from "../../style-editor/editor.ts";
import { choice } from "../../widgets/fields.ts";

const visions = (): Record<Vision | "", string> => ({
  "": t("Typical colour vision"),
  deuteranopia: t("Green-blind (deuteranopia)"),
  protanopia: t("Red-blind (protanopia)"),
  tritanopia: t("Blue-blind (tritanopia)"),
});

function wordsOf(finding: Finding): string {
  if (finding.kind === "unchecked") return t("Some tiles have not loaded, and were not checked.");
  const { layer } = finding;
  if (finding.kind === "contrast") {
    const { count, of, contrast } = finding;
    const facts = { layer, count, of, contrast };
    return t("{layer}: {count} of {of} labels are faint (contrast {contrast} at worst).", facts);
  }
  const pairs = finding.pairs.map((pair) => pair.join(" ≈ ")).join("; ");
  return t("{vision}: these look alike: {pairs}.", { vision: visions()[finding.vision], pairs });
}

@customElement("color-readability")
export class Readability extends EditorPanel {
  @state() private vision: Vision | "" = "";
  /** Findings hold only for the map that they were made on. */
  @state() private audit: { of: unknown; findings: Finding[] } | undefined;

  /** A preview whose control is out of sight would pass for the map's own colours. */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (this.vision) this.preview("");
  }

  protected override render(): TemplateResult {
    const { audit, studio } = this;
    return html`<h3>${t("Readability")}</h3>
      <div>${choice(t("Preview as"), visions(), this.vision, (vision) => this.preview(vision))}</div>
      <div class="actions"><button @click=${() => studio.attempt(() => this.check())}>${t("Check this view")}</button></div>
      <div class="items" role="status">${audit && equal(audit.of, studio.map) ? this.list(audit.findings) : nothing}</div>`;
  }

  private list(findings: Finding[]): unknown {
    if (findings.length === 0)
      return html`<p class="hint">${t("No label in view is faint, and no classes merge.")}</p>`;
    return findings.map((finding) => {
      const go = (): void => {
        if ("layer" in finding) this.editor.select([finding.layer]);
        this.studio.show("layers");
      };
      return html`<button class="quiet item finding" @click=${go}>${wordsOf(finding)}</button>`;
    });
  }

  private preview(vision: Vision | ""): void {
    this.vision = vision;
    void this.studio.sync("previewVision", vision || undefined);
  }

  private async check(): Promise<void> {
    const { studio } = this;
    await studio.session.refresh();
    const of = studio.map;
    this.audit = {
      of,
      findings: await studio.whileBusy(t("Checking…"), () => studio.call("audit")),
    };
  }
}
