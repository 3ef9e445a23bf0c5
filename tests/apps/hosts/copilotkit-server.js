import { openai } from "@ai-sdk/openai";
import { BuiltInAgent, CopilotRuntime, createCopilotRuntimeHandler } from "@copilotkit/runtime/v2";

const agents = { default: new BuiltInAgent({ model: openai("scripted") }) };
export const handle = createCopilotRuntimeHandler({
  runtime: new CopilotRuntime({ agents }),
  basePath: "/api/copilotkit",
});
