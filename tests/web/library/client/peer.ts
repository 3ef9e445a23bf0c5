/** Makes an edit as an app does for a peer: later, in the handler of a message. */
export function fromPeer(edit) {
  const socket = new EventTarget();
  setImmediate(() => socket.dispatchEvent(new MessageEvent("message", { data: "edit" })));
  return new Promise((done) => socket.addEventListener("message", ({ data }) => done(edit(data))));
}
