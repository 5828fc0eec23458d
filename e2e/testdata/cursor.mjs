// Runs calls through the hook executor of @cursor/sdk, which is all of Cursor that works without an account.
//
//     node cursor.mjs SDK_DIRECTORY stdin|heredoc CALLS
//
// Cursor's own code reads the settings, starts the hooks and applies their answers. Only the
// tools are stand-ins: each notes the arguments that reach it. One line of JSON is printed for each call.
import { readFileSync } from "node:fs";
import { registerHooks } from "node:module";
import { pathToFileURL } from "node:url";

const [sdk, transport, calls] = process.argv.slice(2);

// The package does not export the executor. These are its minified names in the pinned version.
const internals = `{
  loadHooks: aH, newContext: b.q6, Value: In.WT,
  tools: {
    Shell: WW, Read: LW, Write: KW, Delete: yW, Grep: EW, List: PW, ReadLints: _W, Fetch: kW,
    ListMcpResources: MW, FetchMcpResource: DW, MCP: TW,
  },
}`;
const additions = {
  "index.js": ['var Y=X("./src/agent/errors.ts")', "globalThis.cursorRequire=X;"],
  "931.js": ["async function aH(", `globalThis.cursorInternals=()=>(${internals});`],
};
registerHooks({
  load(url, context, next) {
    const [anchor, added] = (url.includes("/@cursor/sdk/dist/esm/") && additions[url.split("/").at(-1)]) || [];
    if (!anchor) return next(url, context);
    const source = readFileSync(new URL(url), "utf8");
    if (!source.includes(anchor)) throw new Error(`${url} has changed: it lacks ${anchor}`);
    return { format: "module", shortCircuit: true, source: source.replace(anchor, () => added + anchor) };
  },
});
await import(pathToFileURL(`${sdk}/dist/esm/index.js`));
await Promise.all([596, 931].map((chunk) => cursorRequire.e(chunk)));
await cursorRequire("./src/agent/local-executor.ts");
const { loadHooks, newContext, Value, tools } = cursorInternals();

const hooks = await loadHooks({ projectRoot: process.cwd() }, { includeEnterpriseHooks: false, useCommandHookStdinTransport: transport === "stdin" });
const { hookExecutor } = hooks.createSessionRuntime();
const session = { conversation_id: "conversation", generation_id: "generation", model: "scripted" };

async function use({ tool, args, output = "" }) {
  const outcome = { ran: null };
  const isMCP = tool === "MCP";
  const standIn = {
    async execute() {
      outcome.ran = JSON.parse(JSON.stringify(isMCP ? args.args : args));
      const content = isMCP ? [{ content: { case: "text", value: { text: output } } }] : output;
      return { result: { case: "success", value: { content, path: args.path, stdout: output, stderr: "", output: { case: "content", value: output } } } };
    },
  };
  if (isMCP) {
    args.symbolicPathArguments = [];
    args.args = Object.fromEntries(Object.entries(args.args ?? {}).map(([key, value]) => [key, Value.fromJson(value)]));
  }
  const context = [];
  const result = await new tools[tool](standIn, hookExecutor, () => session).execute(newContext(), args, { hookContextCollector: context });
  return { ...outcome, told: JSON.stringify([result, context]) };
}

async function raise({ event, args }) {
  return { told: JSON.stringify((await hookExecutor.executeHookForStep(event, { ...session, ...args })) ?? null) };
}

for (const call of JSON.parse(calls)) {
  console.log(JSON.stringify(await (call.event ? raise(call) : use(call))));
}
process.exit(0);
