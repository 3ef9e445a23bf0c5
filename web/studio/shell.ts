/** The studio's entry point. */

import { addWords } from "../chat/index.ts";
import { data } from "./data/index.ts";
import { editor } from "./editor/index.ts";
import { offerToCommands } from "./headless.ts";
import { pairing } from "./pairing/index.ts";
import { projects } from "./projects/index.ts";
import { publish } from "./publish/index.ts";
import { Studio } from "./studio.ts";
import { StudioApp } from "./ui/app.ts";
import { applyAppearance } from "./ui/appearance.ts";
import { offerLinks } from "./ui/links.ts";
import { listenForShortcuts } from "./ui/shortcuts.ts";
import chinese from "./zh.json";
import "./ui/studio.css";

const features = [projects, data, editor, pairing, publish];
for (const words of [chinese, ...features.map(({ words }) => words ?? {})]) addWords(words);
applyAppearance();

// The stage has its own element outside the views: a frame reloads if it is ever moved.
const stage = document.createElement("main");
document.body.append(stage);
const studio = new Studio(stage, features, new URLSearchParams(location.search).has("headless"));
offerToCommands(studio);

if (studio.headless) document.body.classList.add("headless");
else {
  stage.before(Object.assign(new StudioApp(), { studio }));
  listenForShortcuts(studio);
  offerLinks(studio);
}
