// Ask `celgate serve` before running a tool.
//
//   npx tsx client.ts http://127.0.0.1:7433 'git push --force'

import { homedir } from "node:os";

type Input = Record<string, unknown>;

interface Result {
  decision: "continue" | "allow" | "ask" | "deny";
  reason?: string;
  payload?: { input: Input };
}

/**
 * Returns the input to run the tool with, or throws.
 * Anything but a clear go-ahead throws: an ask, an outage, a strange answer.
 */
export async function check(server: string, tool: string, input: Input): Promise<Input> {
  const token = process.env.CELGATE_TOKEN;
  const response = await fetch(`${server}/v1/eval`, {
    method: "POST",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: JSON.stringify({ event: "pre_tool_use", tool, project: process.cwd(), home: homedir(), payload: { input } }),
    redirect: "error",
    signal: AbortSignal.timeout(30_000),
  });
  const result = (await response.json()) as Result;
  if (response.ok && (result.decision === "continue" || result.decision === "allow")) {
    return result.payload ? result.payload.input : input; // a hook may have rewritten it
  }
  throw new Error(result.reason ?? "celgate gave an unknown answer");
}

check(process.argv[2], "Bash", { command: process.argv[3] }).then(
  (input) => console.log("run:", input.command),
  (refusal: Error) => {
    console.error("refused:", refusal.message);
    process.exitCode = 1;
  },
);
