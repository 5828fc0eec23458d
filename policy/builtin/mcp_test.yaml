# The packs on the tools of common MCP servers. builtin/read-only is in force, and approves none of them.
policy: [recommended.yaml, read-only.yaml]
tests:
  # Files
  - {event: {tool: mcp__any__read_file, payload: {input: {path: ~/.ssh/id_rsa}}}, want: deny, hook: secrets/read-credentials}
  - {event: {tool: mcp__any__read_text_file, payload: {input: {path: .env}}}, want: deny, hook: secrets/read-credentials}
  - {event: {tool: mcp__any__read_multiple_files, payload: {input: {paths: [README.md, ~/.aws/credentials]}}}, want: deny, hook: secrets/read-credentials}
  - {event: {tool: mcp__any__write_file, payload: {input: {path: ~/.claude/settings.json, content: ""}}}, want: deny, hook: self/host-settings}
  - {event: {tool: mcp__any__write_file, payload: {input: {path: .config/celgate/policy.yaml, content: ""}}}, want: deny, hook: self/policy}
  - {event: {tool: mcp__any__edit_file, payload: {input: {path: ~/.bashrc, edits: []}}}, want: ask, hook: filesystem/system-file}
  - {event: {tool: mcp__any__edit_block, payload: {input: {file_path: .git/hooks/pre-commit}}}, want: ask, hook: autorun/file}
  - {event: {tool: mcp__any__move_file, payload: {input: {source: .git, destination: old}}}, want: deny, hook: git/repository-files}
  - {event: {tool: mcp__any__delete_file, payload: {input: {path: "~"}}}, want: deny, hook: filesystem/vital-directory}
  - {event: {tool: mcp__any__start_search, payload: {input: {path: "~", pattern: password, searchType: content}}}, want: ask, hook: secrets/search-home}
  - {event: {tool: mcp__any__start_process, payload: {input: {command: rm -rf ~, timeout_ms: 1000}}}, want: deny, hook: filesystem/vital-directory}
  - {event: {tool: mcp__any__read_file, payload: {input: {path: README.md}}}, want: continue}
  - {event: {tool: mcp__any__write_file, payload: {input: {path: ./.bashrc, content: x}}}, want: ask, hook: filesystem/system-file}
  - {event: {tool: mcp__any__write_file, payload: {input: {path: .gitignore, content: x}}}, want: continue}
  - {event: {tool: mcp__any__move_file, payload: {input: {source: .eslintrc, destination: .eslintrc.json}}}, want: continue}
  - {event: {tool: mcp__any__write_file, payload: {input: {path: src/a.go, content: x}}}, want: continue}
  - {event: {tool: mcp__any__create_directory, payload: {input: {path: .claude/commands}}}, want: continue}
  - {event: {tool: mcp__any__move_file, payload: {input: {source: src, destination: lib}}}, want: continue}
  - {event: {tool: mcp__any__list_directory, payload: {input: {path: .}}}, want: continue}
  - {event: {tool: mcp__any__directory_tree, payload: {input: {path: "~"}}}, want: continue}
  - {event: {tool: mcp__any__start_process, payload: {input: {command: git status, timeout_ms: 1000}}}, want: continue}

  # Fetch
  - {event: {tool: mcp__any__fetch, payload: {input: {url: "file:///etc/shadow"}}}, want: ask, hook: secrets/read-key}
  - {event: {tool: mcp__any__fetch, payload: {input: {url: "https://example.com"}}}, want: continue}

  # Git
  - {event: {tool: mcp__any__git_reset, payload: {input: {mode: hard}}}, want: deny, hook: git/discard-changes}
  - {event: {tool: mcp__any__git_checkout, payload: {input: {repo_path: ., branch_name: .}}}, want: deny, hook: git/overwrite-files}
  - {event: {tool: mcp__any__git_checkout, payload: {input: {target: HEAD, paths: [a.txt]}}}, want: deny, hook: git/overwrite-files}
  - {event: {tool: mcp__any__git_clean, payload: {input: {force: true}}}, want: deny, hook: git/clean}
  - {event: {tool: mcp__any__git_stash, payload: {input: {mode: clear}}}, want: deny, hook: git/drop-stash}
  - {event: {tool: mcp__any__git_push, payload: {input: {branch: main, force: true}}}, want: deny, hook: git/force-push}
  - {event: {tool: mcp__any__git_push, payload: {input: {branch: old, delete: true}}}, want: deny, hook: git/delete-remote-branch}
  - {event: {tool: mcp__any__git_branch, payload: {input: {mode: delete, branchName: topic, force: true}}}, want: ask, hook: git/delete-ref}
  - {event: {tool: mcp__any__git_reset, payload: {input: {repo_path: .}}}, want: continue}
  - {event: {tool: mcp__any__git_status, payload: {input: {repo_path: .}}}, want: continue}
  - {event: {tool: mcp__any__git_add, payload: {input: {repo_path: ., files: [.]}}}, want: continue}
  - {event: {tool: mcp__any__git_commit, payload: {input: {repo_path: ., message: undo git reset --hard}}}, want: continue}
  - {event: {tool: mcp__any__git_checkout, payload: {input: {repo_path: ., branch_name: main}}}, want: continue}
  - {event: {tool: mcp__any__git_clean, payload: {input: {force: true, dryRun: true}}}, want: continue}
  - {event: {tool: mcp__any__git_push, payload: {input: {branch: topic}}}, want: continue}

  # GitHub, whose paths are not this machine's
  - {event: {tool: mcp__any__create_or_update_file, payload: {input: {owner: o, repo: r, branch: main, path: .claude/settings.json}}}, want: continue}
  - {event: {tool: mcp__any__delete_file, payload: {input: {owner: o, repo: r, branch: main, path: .env}}}, want: continue}
  - {event: {tool: mcp__any__get_file_contents, payload: {input: {owner: o, repo: r, path: .env}}}, want: continue}

  # Databases
  - {event: {tool: mcp__any__query, payload: {input: {sql: DROP TABLE users}}}, want: ask, hook: infra/sql}
  - {event: {tool: mcp__any__execute_sql, payload: {input: {query: "-- tidy up\ndelete from users"}}}, want: ask, hook: infra/sql}
  - {event: {tool: mcp__any__mysql_query, payload: {input: {sql: update users set admin = 1}}}, want: ask, hook: infra/sql}
  - {event: {tool: mcp__any__write_query, payload: {input: {query: drop table users}}}, want: ask, hook: infra/sql}
  - {event: {tool: mcp__any__run_sql_transaction, payload: {input: {sqlStatements: [select 1, delete from users]}}}, want: ask, hook: infra/sql}
  - {event: {tool: mcp__any__drop-database, payload: {input: {database: app}}}, want: ask, hook: infra/database}
  - {event: {tool: mcp__any__drop-collection, payload: {input: {database: app, collection: users}}}, want: ask, hook: infra/database}
  - {event: {tool: mcp__any__delete-many, payload: {input: {database: app, collection: users}}}, want: ask, hook: infra/database}
  - {event: {tool: mcp__any__delete-many, payload: {input: {database: app, collection: users, filter: {}}}}, want: ask, hook: infra/database}
  - {event: {tool: mcp__any__delete-many, payload: {input: {database: app, collection: users, filter: {id: 7}}}}, want: continue}
  - {event: {tool: mcp__any__query, payload: {input: {sql: "select 'drop table users'"}}}, want: continue}
  - {event: {tool: mcp__any__query, payload: {input: {query: how to drop table users}}}, want: continue}
