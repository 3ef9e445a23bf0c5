import { CopilotChat, CopilotKitProvider, useAgent } from "@copilotkit/react-core/v2";
import "@copilotkit/react-core/v2/styles.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { tool } from "./tool.js";
import { useTool } from "./useTool.jsx";
import { useToolContext } from "./useToolContext.js";

function App() {
  useTool();
  useToolContext();
  const { agent, isReady } = useAgent();
  return (
    <div data-tabwire-chat data-ready={isReady && !agent.isRunning} style={{ height: 620 }}>
      <CopilotChat />
    </div>
  );
}

window.tool = tool;
createRoot(document.querySelector("main")).render(
  <StrictMode>
    <CopilotKitProvider runtimeUrl="/api/copilotkit" enableInspector={false}>
      <App />
    </CopilotKitProvider>
  </StrictMode>,
);
