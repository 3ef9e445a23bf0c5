import { connect } from "tabwire";

const container = document.querySelector("main") as HTMLElement;
const session = connect({
  frame: {
    src: "stage.html",
    container,
    title: "Canvas",
    // What the person did by hand is then kept if the frame has to be rebuilt.
    onEvent: (name) => name === "edited" && session.refresh(),
  },
});
