/** `tabwire/ui`: the pieces that make an app's own UI match the chat. It defines the chat at once. */

import "./chat/index.ts";

export { highlighted } from "./ui/highlight.ts";
export { icon, iconButton } from "./ui/icon.ts";
export { loadPicture } from "./ui/picture.ts";
export { addWords, t } from "./ui/words.ts";
