/** The recipes that ship with the studio. Each has a picture of the same name. */

import { parseRecipe } from "./format.ts";
import airports from "./gallery/airports.recipe?raw";
import earthquakes from "./gallery/earthquakes.recipe?raw";
import globe from "./gallery/globe.recipe?raw";
import health from "./gallery/health.recipe?raw";
import hubs from "./gallery/hubs.recipe?raw";
import routes from "./gallery/routes.recipe?raw";
import towers from "./gallery/towers.recipe?raw";
import unemployment from "./gallery/unemployment.recipe?raw";
import villages from "./gallery/villages.recipe?raw";

export const GALLERY = Object.entries({
  ...{ earthquakes, unemployment, health, villages, routes, airports },
  ...{ towers, globe, hubs },
}).map(([name, text]) => ({ name, recipe: parseRecipe(text) }));
