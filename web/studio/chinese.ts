/** The Chinese of the studio's texts, from the folders that use them. */

import { chinese as facts } from "tabwire/facts";
import notebook from "./notebook/zh.json";
import open from "./open/zh.json";
import colors from "./panels/colors/zh.json";
import code from "./panels/console/zh.json";
import data from "./panels/data/zh.json";
import drawing from "./panels/drawing/zh.json";
import exporting from "./panels/export/zh.json";
import history from "./panels/history/zh.json";
import layers from "./panels/layers/zh.json";
import mapElements from "./panels/map-elements/zh.json";
import pairing from "./panels/pairing/zh.json";
import recipes from "./panels/recipes/zh.json";
import style from "./panels/style/zh.json";
import projects from "./projects/zh.json";
import remote from "./remote/zh.json";
import styleEditor from "./style-editor/zh.json";
import shell from "./zh.json";

export const CHINESE = [
  facts,
  shell,
  projects,
  data,
  drawing,
  styleEditor,
  open,
  notebook,
  layers,
  colors,
  style,
  history,
  pairing,
  mapElements,
  recipes,
  code,
  exporting,
  remote,
];
