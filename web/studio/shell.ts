/** The page's main script: all of the shell but its connection. */

import "./studio.css";
import { TableOrChart } from "tabwire/maps/exhibit";
import { addWords } from "tabwire/ui";
import { CHINESE } from "./chinese.ts";
import { answerRequests, notebook, stageContainer } from "./connection.ts";
import { offerToCommands } from "./headless.ts";
import { inNotebook } from "./notebook/index.ts";
import { noteThinning } from "./panels/data/thinning-note.ts";
import { exporting } from "./panels/export/index.ts";
import { compareTurnButton } from "./panels/history/compare.ts";
import { watchHistory } from "./panels/history/notices.ts";
import { mapElements } from "./panels/map-elements/index.ts";
import { pairing } from "./panels/pairing/index.ts";
import { recipes } from "./panels/recipes/index.ts";
import { projects } from "./projects/index.ts";
import { answerStage, remote } from "./remote/index.ts";
import { Studio } from "./studio.ts";
import { styleEditor } from "./style-editor/index.ts";
import { StudioApp } from "./window/app.ts";
import { applyAppearance } from "./window/appearance.ts";
import { offerLinks } from "./window/links.ts";
import { listenForShortcuts } from "./window/shortcuts.ts";

for (const words of CHINESE) addWords(words);
applyAppearance();

const studio = new Studio([
  notebook ? inNotebook(notebook) : projects,
  { start: noteThinning },
  styleEditor,
  { start: watchHistory, turnButtons: compareTurnButton },
  ...(notebook ? [] : [pairing]),
  mapElements,
  recipes,
  exporting,
  remote,
]);
answerRequests((...request) => answerStage(studio, ...request));
offerToCommands(studio);
TableOrChart.wholeCsv = (...asked) => studio.call("wholeCsv", ...asked);

if (!studio.headless) {
  stageContainer.before(Object.assign(new StudioApp(), { studio }));
  listenForShortcuts(studio);
  offerLinks(studio);
}
