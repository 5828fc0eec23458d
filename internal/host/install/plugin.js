import { execFile } from "node:child_process";

// consult sends one event to celgate and returns its answer. It never throws: a
// program that is missing, fails, hangs or answers anything else gives a deny.
async function consult(event, message) {
  try {
    const { error, stdout } = await run(JSON.stringify({ hook_event_name: event, ...message }), message.cwd);
    const answer = parse(stdout);
    if (answer?.decision === "deny" || (!error && ["continue", "ask"].includes(answer?.decision))) {
      return { decision: answer.decision, reason: answer.reason, note: answer.systemMessage, ...answer.hookSpecificOutput };
    }
    return failure(error ? describe(error) : "its answer was not understood");
  } catch (error) {
    return failure(describe(error));
  }
}

function run(input, cwd) {
  const options = { cwd, timeout: handler.timeout * 1000, killSignal: "SIGKILL", maxBuffer: 128 << 20, windowsHide: true };
  return new Promise((resolve) => {
    const child = execFile(handler.command, handler.args, options, (error, stdout) => resolve({ error, stdout }));
    child.stdin?.on("error", () => {}); // a program that does not read is judged by its answer
    child.stdin?.end(input);
  });
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

// describe leaves out the error's message, which may quote an output that is to be withheld.
function describe(error) {
  if (error.killed) return "it did not answer in time";
  if (typeof error.code === "number") return `exit status ${error.code}`;
  return error.signal ?? error.code ?? error.name;
}

function failure(cause) {
  return { decision: "deny", failed: true, reason: `celgate refused this because it could not run (${cause}): see celgate doctor` };
}

// contexts holds what a policy said before a call, until the call's result can carry it.
const contexts = new Map();
const keyOf = (call) => `${call.session_id}/${call.agent_id}/${call.tool_use_id}`;

// refusalOf returns why a call must not run, or nothing. It rewrites input, the
// object that the agent will use, in place. Without confirm, an ask is a refusal.
async function refusalOf(call, input, confirm) {
  const answer = await consult("pre_tool_use", call);
  const refusal = answer.reason || "celgate refused this";
  if (answer.decision === "deny") return refusal;
  if (answer.decision === "ask" && !(await confirm?.(refusal))) return `${refusal}\nNobody approved this call.`;
  if (answer.updatedInput) {
    for (const key of Object.keys(input)) delete input[key];
    Object.defineProperties(input, Object.getOwnPropertyDescriptors(answer.updatedInput));
  }
  if (answer.additionalContext) contexts.set(keyOf(call), answer.additionalContext);
}

// review returns the text that the model gets in place of a call's result, or nothing
// if that stays as it is. If the result is withheld, its images and files must go too.
async function review(call, text, failed) {
  const earlier = contexts.get(keyOf(call));
  contexts.delete(keyOf(call));
  const answer = failed
    ? await consult("post_tool_use_failure", { ...call, error: text })
    : await consult("post_tool_use", { ...call, tool_response: text });
  if (answer.decision !== "continue") return { text: `[output withheld by policy] ${answer.reason}`, withheld: true };
  const context = [earlier, answer.additionalContext].filter(Boolean);
  if (answer.updatedToolOutput !== undefined || context.length > 0) {
    return { text: [answer.updatedToolOutput ?? text, ...context].join("\n\n") };
  }
}

// A result's content is a list of parts, as in MCP.
const textOfPart = (part) => part.text ?? part.resource?.text;
const textOf = (content) => content.map(textOfPart).filter((text) => text !== undefined).join("\n");

function reviewedContent(content, { text, withheld }) {
  return [{ type: "text", text }, ...content.filter((part) => !withheld && textOfPart(part) === undefined)];
}
