import { adaptData } from "/tabwire/tabwire.js";

window.sheet = { title: "Budget", total: 0 };
const screenshot = () => document.querySelector("canvas").toDataURL();
export const expose = { sheet: adaptData(window.sheet, { screenshot }) };
