export { POST as handle } from "./route.js";
