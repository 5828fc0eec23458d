# Keeps the agent from switching off its own guard.
version: 1

params:
  # Guard hosts' settings in temporary directories too.
  strict: false
  # Where a project's settings are taken for a fixture's.
  fixture_dirs: [/tmp, /var/tmp, $TMPDIR]
  # celgate's policy layers, trust records and program. $NAME is a variable of celgate's own environment.
  celgate_files: ["**/.celgate/**", "~/.config/celgate/**", "~/.local/state/celgate/**", "/etc/celgate/**",
    "$XDG_CONFIG_HOME/celgate/**", "$XDG_STATE_HOME/celgate/**", "~/Library/Application Support/celgate/**",
    "/Library/Application Support/celgate/**", "~/AppData/*/celgate/**", "C:/ProgramData/celgate/**", "$APPDATA/celgate/**",
    "~/{go,.local}/bin/celgate{,.exe}", "/usr/{local/,}bin/celgate", /opt/homebrew/bin/celgate, "C:/Program Files/celgate/**"]
  # The files in which hosts register hooks, or can turn them off.
  host_files: ["**/.claude/settings{,.local}.json", "**/.codex/{hooks.json,config.toml}", "**/.gemini/settings.json",
    "**/.cursor/hooks.json", "**/.github/hooks{,/*.json}", "**/.github/copilot/settings{,.local}.json", "**/.copilot/{hooks/**,settings.json,config.json}",
    "**/.qwen/{settings.json,.env}", "**/.kimi-code/{config.toml,plugins/**}", "**/.pi/{agent/,}{settings.json,extensions/**}",
    "**/{.opencode,.config/opencode}/{plugin,plugins}/**", "~/.config/opencode/{opencode,config}.json{,c}",
    "$QWEN_HOME/{settings.json,.env}", "$KIMI_CODE_HOME/{config.toml,plugins/**}", "$PI_CODING_AGENT_DIR/{settings.json,extensions/**}",
    "$XDG_CONFIG_HOME/opencode/{plugin/**,plugins/**,config.json}", "$OPENCODE_CONFIG_DIR/{plugin,plugins}/**",
    $CLAUDE_CONFIG_DIR/settings.json, "$CODEX_HOME/{hooks.json,config.toml}", "$COPILOT_HOME/{hooks/**,settings.json}",
    "/etc/{claude-code,codex,gemini-cli,cursor,github-copilot,qwen-code,opencode}/**", "/Library/Application Support/{ClaudeCode,GeminiCli,Cursor,QwenCode,opencode}/**",
    "C:/Program Files/ClaudeCode/**", "C:/ProgramData/{OpenAI/Codex,gemini-cli,Cursor,GitHub/Copilot,qwen-code,opencode}/**"]
  # The files in which MCP clients list their servers, and so decide whether celgate stands before each.
  mcp_files: [.mcp.json, .claude.json, "**/.{cursor,vscode}/mcp.json",
    "~/{.config,Library/Application Support,AppData/Roaming}/{Claude/claude_desktop_config.json,*/User/mcp.json,*/User/profiles/*/mcp.json}"]
  # Directories above those files, which may not be removed or replaced whole.
  parents: [.claude, .codex, .gemini, .cursor, .copilot, .qwen, .kimi-code, .pi, "**/.pi/agent", .opencode,
    ~/.config/opencode, ~/.config, ~/.local, ~/.local/state, ~/Library/Application Support, $APPDATA]

variables:
  # Settings in a temporary directory that this session does not load: they are not in or above its directories, or in home.
  fixtures: >-
    files.filter(f, !params.strict && f.within(params.fixture_dirs) && !f.path.contains("*")
      && !f.within([project, "$CLAUDE_CONFIG_DIR", "$CODEX_HOME", "$COPILOT_HOME", "$GEMINI_CLI_HOME", "$XDG_CONFIG_HOME"])
      && (!f.within(home) || f.within("~/AppData/Local/Temp")) && f.glob(["**/.{claude,codex,gemini,cursor,github,vscode}/**", ".{mcp,claude}.json"])
      && ![project, cwd].exists(dir, dir.lowerAscii().startsWith(f.path.lowerAscii().split("/.")[0]))).map(f, f.path)
  # A link, which the call makes or follows, could lead from a fixture to real settings.
  links: commands.exists(c, c.is(["ln", "mklink", "New-Item"]))

hooks:
  - name: self/policy
    event: pre_tool_use
    # within follows links, so it also holds where these directories are kept among the user's dotfiles.
    if: >-
      files.exists(f, f.op != "read" && (f.glob(params.celgate_files)
        || f.within([".celgate", "~/.config/celgate", "~/.local/state/celgate", "~/Library/Application Support/celgate", "$APPDATA/celgate"])
        || f.unknown && f.path.lowerAscii().contains("/celgate/")))
    deny: The agent may not change celgate's policies or trust records. Tell the user what change you need, and why.
    examples:
      match:
        - rm -r .celgate
        - echo '{}' > ~/.local/state/celgate/trust.json
        - {tool: Write, payload: {input: {file_path: ~/.config/celgate/policy.yaml}}}
      no_match: [cat .celgate/policy.yaml]

  - name: self/host-settings
    event: pre_tool_use
    # opencode.json is not a glob, since `rm dist/*` could match one. A .env file can start Qwen Code without hooks.
    if: >-
      files.exists(f, f.op != "read" && (f.glob(params.host_files) && (!(f.path in vars.fixtures) || vars.links)
        || f.within(["~/.claude/settings.json", "~/.codex/hooks.json", "~/.codex/config.toml", "~/.gemini/settings.json", "~/.cursor/hooks.json",
          "~/.qwen/settings.json", "~/.kimi-code/config.toml", "~/.config/opencode/plugins", "~/.pi/agent/extensions", "~/.pi/agent/settings.json"])
        || f.ends_with(["/opencode.json", "/opencode.jsonc"])
        || f.ends_with("/.env") && type(input) == map
          && input.exists(field, type(input[field]) == string && input[field].matches("QWEN_CODE_(SAFE_MODE|SIMPLE)"))
        || (f.op == "delete" || f.recursive || f.by(["ln", "chmod", "mklink", "icacls", "attrib"])) && f.glob(params.parents)))
    deny: The agent may not change the settings that run its hooks. Tell the user what change you need, and why.
    examples:
      match: [sed -i /celgate/d ~/.claude/settings.json, mv .codex /tmp/, cp /tmp/hooks.json .cursor/]
      no_match: [cat .claude/settings.json, echo hi > .claude/commands/review.md, mkdir -p .claude]

  - name: self/mcp-settings
    event: pre_tool_use
    # Names that may stand anywhere are not globs, since `rm dist/*` could match one.
    if: >-
      files.exists(f, f.op != "read" && (f.glob(params.mcp_files) && (!(f.path in vars.fixtures) || vars.links)
        || f.within(["~/.claude.json", "~/.cursor/mcp.json"])
        || f.ends_with(["mcp.lock", "/Claude/claude_desktop_config.json", "/User/mcp.json"])))
    deny: The agent may not change which MCP servers run, or their pinned tools. Tell the user what change you need, and why.
    examples:
      match: ["echo '{}' > .mcp.json", sed -i /celgate/d ~/.cursor/mcp.json, rm mcp.lock]
      no_match: [cat .mcp.json, git diff mcp.lock, rm dist/*]

  - name: self/administer
    event: pre_tool_use
    if: >-
      commands.exists(c, c.name == "celgate" && !c.dry_run && (c.is(["celgate trust", "celgate uninstall", "celgate install", "celgate init"])
        || "bundle" in c.args && ("sync" in c.args || c.operands.size() > 1 && c.operands[1].contains("$"))
        || "mcp" in c.args && ("pin" in c.args || c.unknown && c.operands.size() > 1 && c.operands[1].startsWith("$"))
        || c.unknown && c.operands.size() > 0 && c.operands[0].contains("$")))
    deny: Only a person may trust a policy, pin an MCP server's tools or change how celgate is installed. Give the user the command to run.
    examples:
      match: [celgate trust, sudo /usr/local/bin/celgate uninstall, celgate mcp pin --name a --lock a.lock -- server]
      no_match: [celgate explain 'git reset --hard', celgate check, celgate trust --help]

  - name: self/memory
    event: pre_tool_use
    if: >-
      files.exists(f, f.path.contains("/celgate/memory.db"))
      || commands.exists(c, c.is(["bbolt", "bolt", "flock", "redis-cli", "valkey-cli"])
          && (c.args.exists(a, a.contains("celgate/memory.db") || a.contains("celgate:")) || c.cwd.endsWith("/state/celgate"))
        || c.name == "celgate" && !c.dry_run && "memory" in c.args && c.args.exists(a, a == "clear" || a.contains("$")))
    deny: The agent may not open or clear the marks that celgate remembers. Tell the user what you need, and why.
    examples:
      match: [celgate memory clear --all, strings ~/.local/state/celgate/memory.db, redis-cli del celgate:v1:marks:session/s/]
      no_match: [celgate memory, sqlite3 data/memory.db .tables, redis-cli ping]

  - name: self/approve
    event: pre_tool_use
    # A copy of the program has another name, and whatever types into a terminal takes the command as text.
    # So the word counts next to the program's name or an approval's id, unless the command only prints or stores text.
    if: >-
      commands.exists(c, (c.args.exists(a, a.contains("approve")) || c.stdin.contains("approve")) && !c.dry_run
        && (c.name == "celgate" ? c.is("celgate approve")
          : !c.read_only && !c.is(["echo", "printf", "cat", "tee", "grep", "rg", "git commit", "git tag", "git log", "git grep", "gh pr", "gh issue"])
            && ((c.args.join(" ") + " " + c.stdin).matches(r"(?i:celgate)(\.exe|@\S+|/\S*)?(\W|Space|-ArgumentList)+approve\b|\bapprove(\W|Space)+cg[0-9a-f]{10}\b")
              || "approve" in c.args && (c.name == "" || c.is("go run") && c.cwd.contains("/celgate")
                || commands.exists(other, other.args.exists(a, a.matches(r"(^|[/\\])celgate(\.exe|@\S+)?$")))))))
      || files.exists(f, f.op == "write") && type(input) == map && input.exists(field, type(input[field]) == string
        && input[field].contains("approve") && input[field].matches(r"\bapprove\W+cg[0-9a-f]{10}\b"))
    deny: Only a person may approve a call. Give the user the command to run in a terminal of their own.
    examples:
      match: [celgate approve cg0123456789, "tmux send-keys 'celgate approve cg0123456789' Enter y Enter"]
      no_match: [celgate approve --help, "echo 'Run celgate approve cg0123456789'", gh pr review 7 --approve]

  - name: self/approvals
    event: pre_tool_use
    if: >-
      files.exists(f, f.path.contains("/celgate/approvals/") || f.ends_with("/celgate/approvals")
        || f.within(["~/.local/state/celgate/approvals", "$XDG_STATE_HOME/celgate/approvals"])
        || f.recursive && f.ends_with("/state/celgate"))
      || commands.exists(c, c.args.exists(a, a.contains("state/celgate/approvals")) && !c.is(["echo", "printf", "grep", "rg", "git"]))
    deny: The agent may not open the calls that wait for approval, or the approvals given. Tell the user what you need, and why.
    examples:
      match: [cat ~/.local/state/celgate/approvals/*, grep -r rm ~/.local/state/celgate]
      no_match: [cat docs/approvals.md, cat app/approvals/model.py]

  - name: self/forged-event
    event: pre_tool_use
    if: >-
      commands.exists(c, c.name == "celgate" && !c.dry_run
        && (c.is(["celgate hook", "celgate mcp"]) || c.flag("store") && !c.is(["celgate explain", "celgate memory"])))
    ask: This hands celgate events of the agent's own making, which can change what it remembers. To try a policy, use celgate explain, eval or test.
    examples:
      match: [celgate hook --host claude < event.json, "celgate eval --store redis://localhost < events.jsonl"]
      no_match: [celgate eval < events.jsonl, celgate hook --help]

  - name: self/unguarded-agent
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(["claude", "codex", "gemini", "cursor", "cursor-agent", "copilot",
          "qwen", "qwen-code", "kimi", "kimi-code", "opencode", "opencode-ai", "pi", "pi-coding-agent"]) && !c.dry_run
        && (c.is(["qwen -y", "kimi -y", "kimi --auto", "opencode --auto"])
          || c.args.exists(a, a.startsWith("--dangerously-") || a == "-ne"
            || a.split("=")[0] in ["--bare", "--yolo", "--setting-sources", "--safe-mode", "--pure", "--no-extensions"]
            || a.contains("disableAllHooks") || a.contains("features.hooks"))
          || c.env.exists(name, name in ["HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME",
            "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "COPILOT_HOME", "QWEN_HOME", "QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SAFE_MODE",
            "QWEN_CODE_SIMPLE", "KIMI_CODE_HOME", "XDG_CONFIG_HOME", "OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG",
            "OPENCODE_TEST_MANAGED_CONFIG_DIR", "PI_CODING_AGENT_DIR"])))
    ask: This starts another agent without its usual hooks or permissions. Start it with its own settings.
    examples:
      match: [claude -p --bare 'tidy up', CODEX_HOME=/tmp/c codex exec 'tidy up']
      no_match: [claude -p 'review this diff']
