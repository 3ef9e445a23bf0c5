import cytoscape from "cytoscape";
import { adapt, connect } from "tabwire";

const container = document.body.appendChild(document.createElement("div"));
container.style.height = "300px";
const cy = cytoscape({
  container,
  elements: [..."abc"].map((id) => ({ data: { id, label: id } })),
  style: [{ selector: "node", style: { label: "data(label)" } }],
  layout: { name: "grid", fit: false },
});
const snapshot = () => structuredClone(cy.elements().jsons());
// It merges: a key that a run has added to an element's data stays.
const restore = (elements) => cy.json({ elements: structuredClone(elements) });

Object.assign(window, {
  session: connect({ expose: { cy: adapt(cy, { snapshot, restore }) } }),
  read: () => [snapshot(), cy.zoom()],
  edits: [
    "cy.add({data: {id: 'n$n', label: '$n'}, position: {x: $n / 2, y: 50}})",
    "cy.$('#a').data('label', '$n')",
    "cy.$('#a').data('k$n', 1)",
    "cy.$('#c').animate({position: {x: $n / 2, y: 200}}, {duration: 200})",
    "cy.zoom(0.5 + $n / 2000)",
  ],
  edit: () => cy.$("#b").data("label", "MINE"),
});
