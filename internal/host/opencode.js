export default async function ({ client, directory }) {
  const subagents = new Map(); // a subagent has a session of its own
  const started = new Set();
  const refused = new Set(); // calls whose error is our own refusal
  const reviews = new Map(); // of failed calls, which come by before each request to the model

  function session(id) {
    const subagent = subagents.get(id);
    return subagent ? { ...session(subagent.parentID), agent_id: id, agent_type: subagent.agent } : { session_id: id, cwd: directory };
  }

  async function callOf({ tool, sessionID, callID }, args) {
    const call = { ...session(sessionID), tool_name: tool, tool_use_id: callID, tool_input: args };
    // An MCP tool is called SERVER_TOOL, with nothing else to mark it.
    if (tool.includes("_")) call.mcp_servers = Object.keys((await client.mcp.status({ throwOnError: true })).data);
    return call;
  }

  // OpenCode refuses whatever a hook throws on.
  return {
    async "tool.execute.before"(input, { args }) {
      const call = await callOf(input, args);
      const reason = await refusalOf(call, args);
      if (reason) {
        refused.add(keyOf(call));
        throw new Error(reason);
      }
    },

    // An MCP tool's result has content, and any other has an output.
    async "tool.execute.after"(input, result) {
      if (!result) return;
      const change = await review(await callOf(input, input.args), result.content ? textOf(result.content) : result.output);
      if (change && result.content) {
        result.content = reviewedContent(result.content, change);
        delete result.structuredContent;
      } else if (change) {
        result.output = change.text;
        if (change.withheld) delete result.attachments;
      }
    },

    // No hook follows a call that failed, so its error is reviewed on the way to the model.
    async "experimental.chat.messages.transform"(_, { messages }) {
      for (const part of messages.flatMap((message) => message.parts)) {
        if (part.type !== "tool" || part.state.status !== "error") continue;
        const { state } = part;
        // The model gets what an interrupted call had printed so far.
        const [holder, field] = state.metadata?.interrupted && typeof state.metadata.output === "string" ? [state.metadata, "output"] : [state, "error"];
        if (!reviews.has(part.id)) {
          const call = await callOf(part, state.input);
          reviews.set(part.id, refused.delete(keyOf(call)) ? undefined : await review(call, holder[field], true));
        }
        holder[field] = reviews.get(part.id)?.text ?? holder[field];
      }
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const context = [];
      if (!started.has(sessionID)) {
        started.add(sessionID);
        const answer = await consult(subagents.has(sessionID) ? "subagent_start" : "session_start", session(sessionID));
        context.push(answer.additionalContext);
        if (answer.note) await show(answer.note);
      }
      if (!subagents.has(sessionID)) {
        const texts = parts.filter((part) => part.type === "text"); // with those of attached files
        const answer = await consult("user_prompt_submit", { ...session(sessionID), prompt: textOf(texts) });
        if (answer.decision !== "continue") {
          await show(answer.reason);
          throw new Error(answer.reason);
        }
        if (answer.updatedPrompt && texts.length > 0) {
          texts[0].text = answer.updatedPrompt;
          for (const part of texts.slice(1)) parts.splice(parts.indexOf(part), 1);
        }
        context.push(answer.additionalContext);
      }
      const text = context.filter(Boolean).join("\n\n");
      if (text && parts.length > 0) {
        parts.push({ id: `${parts.at(-1).id}c`, sessionID, messageID: message.id, type: "text", text, synthetic: true });
      }
    },

    async "experimental.session.compacting"({ sessionID }) {
      await consult("pre_compact", session(sessionID));
    },

    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info.parentID) subagents.set(properties.info.id, properties.info);
      if (type === "session.idle") {
        await consult(subagents.has(properties.sessionID) ? "subagent_stop" : "turn_complete", session(properties.sessionID));
      }
    },
  };

  async function show(message) {
    if (process.argv.includes("run")) console.error(message); // which has no screen, and hides what a hook throws
    await client.tui.showToast({ body: { title: "celgate", message, variant: "warning" } }).catch(() => {});
  }
}
