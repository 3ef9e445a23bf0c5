/** Lets the person hand this tab to a coding agent that runs `tabwire mcp`. */

import { html, type TemplateResult } from "lit";
import plugIcon from "lucide-static/icons/plug.svg?raw";
import unplugIcon from "lucide-static/icons/unplug.svg?raw";
import type { Session } from "tabwire";
import { icon, iconButton, t } from "tabwire/ui";
import type { Feature } from "../../studio.ts";
import { showDialog } from "../../widgets/dialog.ts";

/** The relay serves only its own machine. */
const isLocal = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(location.hostname);
type Pairing = Session["pairing"];
let hasStarted = false;

function form(pairing: Pairing, close: () => void): TemplateResult {
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const asked = event.target as HTMLFormElement;
    if (await pairing.pair(String(new FormData(asked).get("code")))) return close();
    const alert = asked.querySelector("[role=alert]") as Element;
    alert.textContent = t("No agent is waiting with this code. Ask yours to try its tool again.");
  };
  return html`<form class="stack" @submit=${submit}>
    <p>${t("Add this MCP server to your coding agent, and ask it to work on the map. It will give you a code.")}</p>
    <pre>tabwire mcp${location.port === "8765" ? "" : ` --port ${location.port}`}</pre>
    <label class="stack">${t("Pairing code")}
      <input name="code" required autofocus autocomplete="off" spellcheck="false" placeholder="XXXX-XXXX-XXXX" />
    </label>
    <p class="hint">${t("The agent can then read and change this tab's map and data. You see each run in the chat, and can undo it.")}</p>
    <p class="error" role="alert"></p>
    <div class="actions"><button class="primary">${t("Pair")}</button></div>
  </form>`;
}

export const pairing: Feature = {
  start(studio) {
    if (!isLocal) return;
    const { pairing } = studio.session;
    let state = pairing.state;
    studio.session.subscribe(() => {
      if (state === pairing.state) return;
      state = pairing.state;
      if (state === "lost") studio.tell(t("The agent has left, so this tab is no longer paired."));
      studio.changed();
    });
    hasStarted = true;
    pairing.resume();
    studio.changed();
  },

  barEnd({ session: { pairing } }) {
    if (!hasStarted) return undefined;
    if (pairing.state === "off" || pairing.state === "lost") {
      const ask = () => showDialog(t("Pair an agent"), (close) => form(pairing, close));
      return html`<span class="roomy">${iconButton(plugIcon, t("Pair an agent"), ask)}</span>`;
    }
    const status = pairing.state === "paired" ? t("Agent paired") : t("Waiting for the agent…");
    return html`<button title=${t("Unpair")} aria-label="${status}: ${t("Unpair")}" @click=${() => pairing.unpair()}>
      ${icon(unplugIcon)}<span class="roomy">${status}</span>
    </button>`;
  },
};
