/** Shows the map as colour-blind people see it. Exports and the model's pictures stay as they are. */

import { VISIONS, type Vision } from "../colors/perception.ts";

const ID = "tabwire-vision";

export function previewVision(container: HTMLElement, vision: Vision | undefined): void {
  document.getElementById(ID)?.closest("svg")?.remove();
  const rows = vision && Object.hasOwn(VISIONS, vision) ? VISIONS[vision] : undefined;
  container.style.filter = rows ? `url(#${ID})` : "";
  if (!rows) return;
  const values = [...rows.flatMap((row) => [...row, 0, 0]), 0, 0, 0, 1, 0].join(" ");
  container.insertAdjacentHTML(
    "afterend",
    `<svg width="0" height="0" aria-hidden="true"><filter id="${ID}"><feColorMatrix values="${values}" /></filter></svg>`,
  );
}
