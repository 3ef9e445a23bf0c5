import { adaptData, createTool } from "tabwire";
import { takeTurn } from "./agent.js";

const todos = [{ text: "Buy milk", done: false }];
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function draw() {
  const rows = todos.map((todo) => {
    const onchange = () => Object.assign(todo, { done: !todo.done });
    const row = element("label", { textContent: todo.text });
    row.prepend(element("input", { type: "checkbox", checked: todo.done, onchange }));
    return row;
  });
  document.querySelector("main").replaceChildren(...rows);
}

const docs = "An array of {text, done}. Change it, and the page redraws.";
const context = () => todos;
const tool = createTool({ expose: { todos: adaptData(todos, { docs, context, settle: draw }) } });

const [form, fields, log] = ["form", "fieldset", "#log"].map((it) => document.querySelector(it));
const say = (textContent) => log.append(element("p", { textContent }));
const showCall = (card) => log.append(element("tabwire-run", { card }));

form.onsubmit = async (event) => {
  event.preventDefault();
  const request = form.request.value;
  form.reset();
  say(`You: ${request}`);
  fields.disabled = true;
  await takeTurn(tool, request, { say, showCall }).catch((error) => say(error.message));
  fields.disabled = false;
};
form.undo.onclick = () => tool.session.undo("turn");
draw();
