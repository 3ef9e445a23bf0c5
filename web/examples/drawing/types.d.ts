/** On a canvas of 720 by 480. `x` and `y` are the centre. Later shapes are drawn on top. */
export interface Shape {
  id: string;
  kind: "rectangle" | "ellipse" | "triangle" | "text";
  x: number;
  y: number;
  width: number;
  height: number;
  fill: string;
  /** Degrees, clockwise. */
  rotation?: number;
  /** For the kind "text", whose `height` is the font size. */
  text?: string;
}

/** What `drawing.getState()` gives. Change it only through its functions. */
export interface Drawing {
  shapes: Shape[];
  selected: string | null;
  /** Returns the new shape's id. */
  add(shape: Omit<Shape, "id"> & { id?: string }): string;
  update(id: string, changes: Partial<Shape>): void;
  remove(id: string): void;
}
