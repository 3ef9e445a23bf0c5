import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { adaptStore, stage } from "tabwire";
import { Editor } from "./editor.tsx";
import { useDrawing } from "./store.ts";
import docs from "./types.d.ts?raw";

createRoot(document.body.appendChild(document.createElement("div"))).render(
  <StrictMode>
    <Editor />
  </StrictMode>,
);

const frame = (): Promise<unknown> => new Promise(requestAnimationFrame);

stage((shell) => {
  useDrawing.subscribe(() => shell.notify("edited"));
  const drawing = adaptStore(useDrawing, {
    docs,
    context() {
      const { shapes, selected } = useDrawing.getState();
      return { shapes: shapes.map(({ id, kind }) => `${id} (${kind})`), selected };
    },
    // React renders in one frame, and Konva draws in the next.
    settle: async () => void (await frame().then(frame)),
    screenshot: () => document.querySelector("canvas")?.toDataURL() ?? "",
  });
  return { expose: { drawing } };
});
