/** No library: it saves after each method, lands some edits late, and keeps a count in a closure. */

import { adaptData, connect } from "tabwire";

const output = document.body.appendChild(document.createElement("p"));
let likes = 0;
const draw = () => output.replaceChildren(JSON.stringify([list, likes]));
const persist = () => localStorage.setItem("list", JSON.stringify(list));
const list = {
  note: "",
  items: [],
  add(name) {
    this.items.push({ name });
    draw();
    persist();
  },
  addByMessage(name) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => this.add(data);
    port2.postMessage(name);
  },
  addAfterFading(name) {
    output.animate({ opacity: 0 }, 150).onfinish = () => this.add(name);
  },
  addInSteps(name) {
    const timer = setInterval(() => {
      clearInterval(timer);
      requestIdleCallback(() => this.add(name));
    }, 120);
  },
  like() {
    likes++;
    draw();
  },
};
draw();
persist();

Object.assign(window, {
  session: connect({ expose: { list: adaptData(list, { settle: draw, persist }) } }),
  read: () => JSON.stringify([list, likes, localStorage.list]),
  edits: [
    "list.add('a$n')",
    "list.addByMessage('m$n')",
    "list.addAfterFading('f$n')",
    "list.addInSteps('s$n')",
    "list.items.pop()",
    "list.like()",
  ],
  edit: () => [Object.assign(list, { note: "MINE" }), draw(), persist()],
});
