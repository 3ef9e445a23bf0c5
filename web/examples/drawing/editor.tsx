import type { ReactElement } from "react";
import { Ellipse, Group, Layer, Line, Rect, Stage, Text } from "react-konva";
import { useDrawing } from "./store.ts";
import type { Shape } from "./types.d.ts";

function Figure({ kind, width, height, fill, text }: Shape): ReactElement {
  const [right, bottom] = [width / 2, height / 2];
  if (kind === "ellipse") return <Ellipse radiusX={right} radiusY={bottom} fill={fill} />;
  if (kind === "triangle")
    return <Line points={[0, -bottom, right, bottom, -right, bottom]} closed fill={fill} />;
  const box = { x: -right, y: -bottom, width, fill };
  return kind === "text" ? (
    <Text {...box} text={text} fontSize={height} align="center" />
  ) : (
    <Rect {...box} height={height} />
  );
}

export function Editor(): ReactElement {
  const { shapes, selected, add, update, remove } = useDrawing();
  const select = (id: string | null) => () => useDrawing.setState({ selected: id });
  return (
    <>
      <menu>
        {(["rectangle", "ellipse", "triangle"] as const).map((kind) => (
          <button
            key={kind}
            type="button"
            onClick={() => add({ kind, x: 360, y: 240, width: 100, height: 100, fill: "#888888" })}
          >
            Add {kind}
          </button>
        ))}
        <button type="button" disabled={!selected} onClick={() => selected && remove(selected)}>
          Delete
        </button>
      </menu>
      <Stage width={720} height={480}>
        <Layer>
          <Rect width={720} height={480} fill="white" onMouseDown={select(null)} />
          {shapes.map((shape) => (
            <Group
              key={shape.id}
              x={shape.x}
              y={shape.y}
              rotation={shape.rotation}
              draggable
              onMouseDown={select(shape.id)}
              onDragEnd={({ target }) => update(shape.id, target.position())}
            >
              <Figure {...shape} />
              {shape.id === selected && (
                <Rect
                  x={-shape.width / 2}
                  y={-shape.height / 2}
                  width={shape.width}
                  height={shape.height}
                  stroke="#222"
                  strokeWidth={1}
                  dash={[4, 4]}
                />
              )}
            </Group>
          ))}
        </Layer>
      </Stage>
    </>
  );
}
