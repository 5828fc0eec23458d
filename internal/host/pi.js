import { fileURLToPath } from "node:url";

// asPiReads spells a path as Pi's file tools will understand it, so that "@.env" is judged as ".env".
function asPiReads(path) {
  const plain = path.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ").replace(/^@/, "");
  if (plain.startsWith("file://")) return fileURLToPath(plain);
  return plain.startsWith("@") ? `./${plain}` : plain;
}

const fileTools = ["read", "write", "edit", "grep", "find", "ls"];

export default function (pi) {
  let pending = []; // context for the next run
  let keptWorking = false;

  const session = (ctx) => ({
    session_id: ctx.sessionManager.getSessionId(),
    cwd: ctx.cwd,
    permission_mode: ctx.hasUI ? "interactive" : "headless",
  });
  const tell = (ctx, text) => (ctx.hasUI ? ctx.ui.notify(text, "warning") : console.error(text));

  function callOf({ toolName, toolCallId, input }, ctx) {
    const call = { ...session(ctx), tool_name: toolName, tool_use_id: toolCallId, tool_input: input };
    if (fileTools.includes(toolName) && typeof input.path === "string") {
      call.tool_input = { ...input, path: asPiReads(input.path) };
    }
    // A tool's name has "_" for each "-" in its server's. The namespace keeps the real name.
    const namespace = toolName.startsWith("mcp__") && pi.getAllTools().find((tool) => tool.name === toolName)?.namespace;
    if (namespace && toolName.startsWith(`${namespace.name}__`)) {
      call.mcp = { server: namespace.aliases?.[0] ?? namespace.name.slice("mcp__".length), tool: toolName.slice(namespace.name.length + 2) };
    }
    return call;
  }

  // Pi blocks the call if this handler throws.
  pi.on("tool_call", async (event, ctx) => {
    const confirm = ctx.hasUI ? (question) => ctx.ui.confirm("celgate: allow this call?", question) : undefined;
    const reason = await refusalOf(callOf(event, ctx), event.input, confirm);
    if (reason) return { block: true, reason };
  });

  // If this one throws, Pi sends the result as it is.
  pi.on("tool_result", async (event, ctx) => {
    try {
      const change = await review(callOf(event, ctx), textOf(event.content), event.isError);
      return change && { content: reviewedContent(event.content, change) };
    } catch (error) {
      return { content: [{ type: "text", text: failure(describe(error)).reason }] };
    }
  });

  pi.on("input", async (event, ctx) => {
    const answer = await consult("user_prompt_submit", { ...session(ctx), prompt: event.text });
    if (answer.decision !== "continue") {
      tell(ctx, answer.reason);
      return { action: "handled" };
    }
    keptWorking = false;
    pending.push(answer.additionalContext);
    if (answer.updatedPrompt) return { action: "transform", text: answer.updatedPrompt };
  });

  pi.on("before_agent_start", () => {
    const content = pending.filter(Boolean).join("\n\n");
    pending = [];
    if (content) return { message: { customType: "celgate", content, display: false } };
  });

  pi.on("agent_before_settle", async (event, ctx) => {
    const answer = await consult("turn_complete", { ...session(ctx), stop_hook_active: keptWorking });
    keptWorking = answer.decision === "deny" && !answer.failed;
    if (keptWorking) {
      const entry = { type: "custom_message", customType: "celgate", content: answer.reason, display: true };
      return { entries: [...event.entries, entry], continue: true };
    }
  });

  pi.on("session_start", async (event, ctx) => {
    const answer = await consult("session_start", { ...session(ctx), source: event.reason });
    pending.push(answer.additionalContext);
    if (answer.note) tell(ctx, answer.note);
  });
  pi.on("session_before_compact", async (_, ctx) => {
    await consult("pre_compact", session(ctx));
  });
  pi.on("session_shutdown", async (event, ctx) => {
    await consult("session_end", { ...session(ctx), reason: event.reason });
  });
}
