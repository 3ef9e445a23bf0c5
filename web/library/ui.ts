/** `tabwire/ui`: the pieces that make an app's own UI match the chat. It defines the chat at once. */

import "./chat/index.ts";

export { download } from "./controls/download.ts";
export { highlighted } from "./controls/highlight.ts";
export { icon, iconButton } from "./controls/icon.ts";
export { loadPicture } from "./controls/picture.ts";
export { addWords, t } from "./controls/words.ts";
