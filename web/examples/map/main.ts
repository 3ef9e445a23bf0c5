import { Map as MapLibre } from "maplibre-gl";
import { connect } from "tabwire";
import { mapKit } from "tabwire/maps";
import { shops } from "./shops.ts";
import "./main.css";

// It has no `style`, so it gets the built-in basemap. A map with a style of its own keeps that.
const map = new MapLibre({ container: "map", center: [6, 47], zoom: 4 });
const kit = mapKit(map);
kit.datasets.object.add("shops", shops);
const session = connect({ expose: kit });
void session.run('await geo.draw(datasets.get("shops"), {size: "sales"})', "Draw the shops");

document.querySelector("#save")?.addEventListener("click", async () => {
  const file = await kit.export("pdf");
  const link = { href: URL.createObjectURL(file), download: file.name };
  Object.assign(document.createElement("a"), link).click();
});
