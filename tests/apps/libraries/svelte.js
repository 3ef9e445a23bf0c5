import { mount } from "svelte";
import { adaptData, connect } from "tabwire";
import List, { Todos } from "./todos.svelte";

const todos = new Todos();
mount(List, { target: document.body, props: { todos } });

Object.assign(window, {
  session: connect({ expose: { todos: adaptData(todos) } }),
  read: () => JSON.stringify([todos.note, todos.items, [...todos.tags], todos.visits]),
  edits: [
    "todos.add('t$n')",
    "todos.items[0].done = !todos.items[0].done",
    "todos.items = todos.items.toReversed()",
    "todos.tags.add('g$n')",
    "todos.visit()",
  ],
  edit: () => Object.assign(todos, { note: "MINE" }),
});
