/** The page's main script: all of the shell but its connection. */

import { chinese as factWords } from "tabwire/facts";
import { addWords } from "tabwire/ui";
import { charts } from "./chat/index.ts";
import { stageContainer } from "./connection.ts";
import { offerToCommands } from "./headless.ts";
import { codeConsole } from "./panels/console/index.ts";
import { data } from "./panels/data/index.ts";
import { drawing } from "./panels/drawing/index.ts";
import { exporting } from "./panels/export/index.ts";
import { finish } from "./panels/map-elements/index.ts";
import { pairing } from "./panels/pairing/index.ts";
import { recipes } from "./panels/recipes/index.ts";
import { projects } from "./projects/index.ts";
import { Studio } from "./studio.ts";
import { editor } from "./style-editor/index.ts";
import { StudioApp } from "./window/app.ts";
import { applyAppearance } from "./window/appearance.ts";
import { offerLinks } from "./window/links.ts";
import { listenForShortcuts } from "./window/shortcuts.ts";
import chinese from "./zh.json";
import "./widgets/code.css";
import "./widgets/fields.css";
import "./window/studio.css";

const features = [
  projects,
  data,
  drawing,
  editor,
  pairing,
  finish,
  charts,
  recipes,
  codeConsole,
  exporting,
];
for (const words of [factWords, chinese, ...features.map(({ words }) => words ?? {})])
  addWords(words);
applyAppearance();

const studio = new Studio(features);
offerToCommands(studio);

if (!studio.headless) {
  stageContainer.before(Object.assign(new StudioApp(), { studio }));
  listenForShortcuts(studio);
  offerLinks(studio);
}
