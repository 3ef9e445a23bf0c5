export const sheet = { color: "red" };

export function draw() {
  const context = document.querySelector("canvas").getContext("2d");
  context.fillStyle = sheet.color;
  context.fillRect(0, 0, 40, 40);
  document.querySelector("output").value = sheet.color;
}
draw();
