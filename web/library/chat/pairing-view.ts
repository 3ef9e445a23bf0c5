/** Lets a developer hand their own app's tab to a coding agent that runs `tabwire mcp`. */

import { html, nothing, type TemplateResult } from "lit";
import plugIcon from "lucide-static/icons/plug.svg?raw";
import unplugIcon from "lucide-static/icons/unplug.svg?raw";
import type { Pairing } from "../client/pairing.ts";
import { iconButton } from "../controls/icon.ts";
import { t } from "../controls/words.ts";

export function pairingButton(pairing: Pairing, toggleForm: () => void): unknown {
  if (!pairing.isPossible) return nothing;
  if (pairing.state === "off" || pairing.state === "lost")
    return iconButton(plugIcon, t("Pair an agent"), toggleForm);
  const status = pairing.state === "paired" ? t("Agent paired") : t("Waiting for the agent…");
  return iconButton(unplugIcon, `${status}: ${t("Unpair")}`, () => pairing.unpair());
}

export function pairingForm(pairing: Pairing, close: () => void): TemplateResult {
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    if (await pairing.pair(String(new FormData(form).get("code")))) return close();
    const alert = form.querySelector("[role=alert]") as Element;
    alert.textContent = t("No agent is waiting with this code. Ask yours to try its tool again.");
  };
  return html`<form class="sheet" @submit=${submit}>
    <p>${t("Add this MCP server to your coding agent, and ask it to use the tool. It will give you a code.")}</p>
    <pre>tabwire mcp --bridge ${pairing.bridge}</pre>
    <label>${t("Pairing code")}
      <input name="code" required autocomplete="off" spellcheck="false" placeholder="XXXX-XXXX-XXXX" />
    </label>
    <p class="hint">${t("The agent can then run code in this tab. You see each run here.")}</p>
    <p class="error" role="alert"></p>
    <div class="actions">
      <button class="primary">${t("Pair")}</button>
      <button type="button" @click=${close}>${t("Cancel")}</button>
    </div>
  </form>`;
}
