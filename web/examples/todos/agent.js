/** An agent's whole loop, over the Responses API. */

const model = import.meta.env.VITE_MODEL ?? "gpt-6.3-astra";
const MOST_STEPS = 20;
const input = [];

async function respond({ name, description, inputSchema: parameters }) {
  const tools = [{ type: "function", name, description, parameters }];
  const response = await fetch("/responses", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model, tools, input }),
  });
  if (!response.ok)
    throw new Error(`The provider gave ${response.status}. ${await response.text()}`);
  return (await response.json()).output;
}

export async function takeTurn(tool, request, { say, showCall }) {
  const turn = crypto.randomUUID();
  input.push({ role: "user", content: await tool.context() }, { role: "user", content: request });
  for (let step = 0; step < MOST_STEPS; step++) {
    const items = await respond(tool);
    const outputs = [];
    for (const { type, content, call_id, arguments: json } of items) {
      if (type === "message") say(content.map((part) => part.text ?? part.refusal).join(""));
      if (type !== "function_call") continue;
      showCall(call_id);
      const { text } = await tool.execute(JSON.parse(json), { turn, card: call_id });
      outputs.push({ type: "function_call_output", call_id, output: text });
    }
    input.push(...items, ...outputs);
    if (outputs.length === 0) return;
  }
  say("Paused after many steps.");
}
