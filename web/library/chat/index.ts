/** Defines `<tabwire-chat>`. */

import { TabwireChat } from "./chat.ts";

if (!customElements.get("tabwire-chat")) customElements.define("tabwire-chat", TabwireChat);

declare global {
  interface HTMLElementTagNameMap {
    "tabwire-chat": TabwireChat;
  }
}
