/** The page's main script: all of the shell but its connection. */

import { addWords } from "tabwire/ui";
import { charts } from "./charts/index.ts";
import { stageContainer } from "./connection.ts";
import { codeConsole } from "./console/index.ts";
import { data } from "./data/index.ts";
import { drawing } from "./draw/index.ts";
import { editor } from "./editor/index.ts";
import { exporting } from "./export/index.ts";
import { finish } from "./finish/index.ts";
import { offerToCommands } from "./headless.ts";
import { pairing } from "./pairing/index.ts";
import { projection } from "./projection/index.ts";
import { projects } from "./projects/index.ts";
import { recipes } from "./recipes/index.ts";
import { Studio } from "./studio.ts";
import { StudioApp } from "./ui/app.ts";
import { applyAppearance } from "./ui/appearance.ts";
import { offerLinks } from "./ui/links.ts";
import { listenForShortcuts } from "./ui/shortcuts.ts";
import chinese from "./zh.json";
import "./ui/code.css";
import "./ui/fields.css";
import "./ui/studio.css";

const features = [
  projects,
  data,
  drawing,
  editor,
  pairing,
  finish,
  projection,
  charts,
  recipes,
  codeConsole,
  exporting,
];
for (const words of [chinese, ...features.map(({ words }) => words ?? {})]) addWords(words);
applyAppearance();

const studio = new Studio(features);
offerToCommands(studio);

if (!studio.headless) {
  stageContainer.before(Object.assign(new StudioApp(), { studio }));
  listenForShortcuts(studio);
  offerLinks(studio);
}
