import type { Map as MapLibre } from "maplibre-gl";
import type { Locale } from "../locale/locale.ts";
import { numberText, roundBelow } from "../locale/numbers.ts";
import type { Box, Pen } from "../overlay/pen.ts";
import type { Annotation } from "../overlay/settings.ts";

const SCALE_ROOM = 110;

/** True at the middle of the map: away from it, a world map's scale differs. */
export function scaleBox(
  pen: Pen,
  map: MapLibre,
  { miles }: Annotation,
  locale: Locale,
): Box | undefined {
  const { context, theme } = pen;
  const { x, y } = map.project(map.getCenter());
  const metres = map.unproject([x - 5, y]).distanceTo(map.unproject([x + 5, y])) / 10;
  if (!(metres > 0)) return undefined;
  const [large, small] = miles
    ? [["mi", 1609.344] as const, ["ft", 0.3048] as const]
    : [["km", 1000] as const, ["m", 1] as const];
  const [unit, length] = metres * SCALE_ROOM >= large[1] ? large : small;
  const distance = roundBelow((metres * SCALE_ROOM) / length);
  const width = Math.round((distance * length) / metres);
  const label = pen.text(`${numberText(distance, locale)} ${unit}`, { size: 11, halo: true });
  const draw = (left: number, top: number): void => {
    const base = top + label.height + 2.5;
    context.beginPath();
    context.moveTo(left + 0.5, base - 5);
    context.lineTo(left + 0.5, base);
    context.lineTo(left + width + 0.5, base);
    context.lineTo(left + width + 0.5, base - 5);
    Object.assign(context, { strokeStyle: theme.halo, lineWidth: 3, lineCap: "square" });
    context.stroke();
    Object.assign(context, { strokeStyle: theme.ink, lineWidth: 1 });
    context.stroke();
    label.draw(left + (width - label.width) / 2, top);
  };
  return { width: width + 1, height: label.height + 4, draw };
}
