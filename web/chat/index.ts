/** Defines `<tabwire-chat>`, and offers an app the pieces that make its own UI match. */

import { TabwireChat } from "./chat.ts";

export { highlighted } from "./highlight.ts";
export { icon, iconButton } from "./icon.ts";
export { addWords, t } from "./words.ts";
export { TabwireChat };

if (!customElements.get("tabwire-chat")) customElements.define("tabwire-chat", TabwireChat);

declare global {
  interface HTMLElementTagNameMap {
    "tabwire-chat": TabwireChat;
  }
}
