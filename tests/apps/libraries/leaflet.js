import * as L from "leaflet";
import style from "leaflet/dist/leaflet.css?raw";
import { adapt, connect } from "tabwire";

document.head.appendChild(document.createElement("style")).textContent = style;
const element = document.body.appendChild(document.createElement("div"));
element.style.height = "300px";
const map = L.map(element).setView([51, 0], 10);
const circle = L.circle([51, 0], { radius: 2000 }).addTo(map);
let title = "";

const snapshot = () => ({ center: { ...map.getCenter() }, zoom: map.getZoom(), title });
function restore(wanted) {
  title = wanted.title;
  map.setView(wanted.center, wanted.zoom, { reset: true });
}

Object.assign(window, {
  session: connect({ expose: { map: adapt(map, { snapshot, restore }) } }),
  read: () => [snapshot(), circle.getRadius()],
  edits: [
    "map.setZoom(9 + $i)",
    "map.panTo([51 + $n / 1e5, 0])",
    "map.eachLayer((layer) => layer.setRadius?.(1000 + $n * 3))",
  ],
  edit() {
    title = "MINE";
  },
});
