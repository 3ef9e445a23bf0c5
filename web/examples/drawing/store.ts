import { create } from "zustand";
import type { Drawing } from "./types.d.ts";

export const useDrawing = create<Drawing>((set, get) => {
  const has = (id: string): boolean => get().shapes.some((shape) => shape.id === id);
  const assertKnown = (id: string): void => {
    if (!has(id)) throw new Error(`There is no shape "${id}". The ids are in getState().shapes.`);
  };
  return {
    shapes: [
      { id: "box", kind: "rectangle", x: 170, y: 300, width: 160, height: 110, fill: "#e8833a" },
      { id: "ball", kind: "ellipse", x: 390, y: 170, width: 130, height: 130, fill: "#2a9d8f" },
      { id: "peak", kind: "triangle", x: 540, y: 330, width: 150, height: 130, fill: "#6d597a" },
    ],
    selected: null,
    add(shape) {
      const name = shape.id ?? shape.kind;
      let id = name;
      for (let n = 2; has(id); n++) id = `${name}-${n}`;
      set({ shapes: [...get().shapes, { ...shape, id }] });
      return id;
    },
    update(id, changes) {
      assertKnown(id);
      set({
        shapes: get().shapes.map((shape) => (shape.id === id ? { ...shape, ...changes } : shape)),
      });
    },
    remove(id) {
      assertKnown(id);
      set({ shapes: get().shapes.filter((shape) => shape.id !== id), selected: null });
    },
  };
});
