import type { Map as MapLibre } from "maplibre-gl";
import { type Pair, rotated } from "../geojson.ts";
import { type Box, colorOr, type Pen } from "../overlay/pen.ts";
import type { Annotation } from "../overlay/settings.ts";

const SIZE = 48;

/** Like the scale bar, it is true at the middle of the map: in most projections, meridians bend. */
export function northBox(pen: Pen, map: MapLibre, { color }: Annotation): Box {
  const { context, theme } = pen;
  const { lng, lat } = map.getCenter();
  const step = 10 / 2 ** Math.max(4, map.getZoom());
  const [from, to] = [Math.max(-90, lat - step), Math.min(90, lat + step)];
  const north = map.project([lng, to]).sub(map.project([lng, from]));
  const angle = north.angle() + Math.PI / 2;
  const letter = pen.text("N", { size: 12, bold: true, halo: true, color });
  const draw = (left: number, top: number): void => {
    const [x, y] = [left + SIZE / 2, top + SIZE / 2];
    const turned = (across: number, up: number): Pair => {
      const [dx, dy] = rotated([across, -up], angle);
      return [x + dx, y + dy];
    };
    context.beginPath();
    context.moveTo(...turned(0, 7));
    context.lineTo(...turned(7, -18));
    context.lineTo(...turned(0, -12));
    context.lineTo(...turned(-7, -18));
    context.closePath();
    Object.assign(context, { strokeStyle: theme.halo, lineWidth: 3, lineJoin: "round" });
    context.fillStyle = colorOr(color, theme.ink);
    context.stroke();
    context.fill();
    const [letterX, letterY] = turned(0, 16);
    letter.draw(letterX - letter.width / 2, letterY - letter.height / 2);
  };
  return { width: SIZE, height: SIZE, draw };
}
