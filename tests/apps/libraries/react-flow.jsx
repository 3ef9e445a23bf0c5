import { ReactFlow } from "@xyflow/react";
import style from "@xyflow/react/dist/style.css?raw";
import { createRoot } from "react-dom/client";
import { adapt, connect } from "tabwire";

document.head.appendChild(document.createElement("style")).textContent = style;
const element = document.body.appendChild(document.createElement("div"));
element.style.height = "300px";
const node = (id, x) => ({ id, position: { x, y: x / 2 }, data: { label: id } });

function expose(flow) {
  const snapshot = () => structuredClone({ nodes: flow.getNodes(), edges: flow.getEdges() });
  const restore = ({ nodes, edges }) => [flow.setNodes(nodes), flow.setEdges(edges)];
  Object.assign(window, {
    session: connect({ expose: { flow: adapt(flow, { snapshot, restore }) } }),
    read: () => flow.toObject(),
    edits: [
      "flow.addNodes({id: 'n$n', position: {x: $n / 2, y: 99}, data: {label: '$n'}})",
      "flow.updateNodeData('a', {label: '$n'})",
      "await flow.deleteElements({nodes: flow.getNodes().slice(2, 3)})",
      "flow.setEdges([])",
      "flow.zoomTo(0.5 + $n / 2000, {duration: 200})",
    ],
    edit: () => flow.updateNodeData("b", { label: "MINE" }),
  });
}

createRoot(element).render(
  <ReactFlow
    defaultNodes={[node("a", 0), node("b", 200), node("c", 400)]}
    defaultEdges={[{ id: "ab", source: "a", target: "b" }]}
    onInit={expose}
  />,
);
