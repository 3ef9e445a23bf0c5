import { Canvas, Circle, Rect, Textbox } from "fabric";

const canvas = new Canvas(document.body.appendChild(document.createElement("canvas")));
const [box, text] = [new Rect({ width: 9, height: 9, left: 1 / 3 }), new Textbox("Hello")];
canvas.add(box, new Circle({ radius: 5 }), text);
box.on("ping", (event) => Object.assign(event, { heard: true }));

function hears(object) {
  const event = { heard: false };
  object.fire("ping", event);
  return event.heard;
}

Object.assign(window, {
  canvas,
  read: () => [canvas.toObject(), canvas.getObjects().map(hears)],
  edits: [
    "canvas.item(0).set({fill: '#$n', left: $i * 20})",
    "canvas.add((await canvas.item(1).clone()).set({top: $n % 99}))",
    "canvas.backgroundColor = '#$n'",
  ],
  edit: () => text.set({ text: "MINE" }),
});
