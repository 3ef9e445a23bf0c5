import { useChat } from "@ai-sdk/react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { chat } from "./agent.js";
import { tool } from "./tool.js";

const show = (part) =>
  part.type === "tool-run_javascript" ? (
    <tabwire-run key={part.toolCallId} card={part.toolCallId} />
  ) : (
    part.text && <p key={part.text}>{part.text}</p>
  );

function App() {
  const { messages, sendMessage, status } = useChat({ chat });
  return (
    <form data-tabwire-chat data-ready={status === "ready"} action={(form) => void sendMessage({ text: form.get("text") })}>
      {messages.flatMap(({ parts }) => parts).map(show)}
      <input name="text" />
    </form>
  );
}

window.tool = tool;
createRoot(document.querySelector("main")).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
