package facts

type arguments = []string

var (
	repository     = arguments{"repo_path", "path"}
	onPath         = arguments{"path"}
	onGitHub       = arguments{"owner", "repo"}
	onGitHubBranch = arguments{"owner", "repo", "branch"}
)

// commitOnGitHub names no host, since only the server's settings say which GitHub it talks to.
const commitOnGitHub = "git push ${owner}/${repo} HEAD:${branch}"

// mcpTools lists the tools of the common MCP servers. docs/facts.md names the servers, and how each was checked.
// It holds only constants, so that the linker lays it out and start-up pays nothing.
var mcpTools = [...]mcpTool{
	// @modelcontextprotocol/server-filesystem. Desktop Commander has most of these too.
	{name: "read_file", read: "path"},
	{name: "read_text_file", read: "path"},
	{name: "read_media_file", read: "path"},
	{name: "read_multiple_files", read: "paths"},
	{name: "write_file", replace: "path"},
	{name: "edit_file", needs: arguments{"edits"}, write: "path"},
	{name: "create_directory", needs: onPath, runs: "mkdir -p -- ${path}", paths: onPath},
	{name: "move_file", needs: arguments{"source", "destination"}, runs: "mv -T -- ${source} ${destination}", paths: arguments{"source", "destination"}},
	{name: "list_directory", needs: onPath, runs: "ls -- ${path}", paths: onPath},
	{name: "list_directory_with_sizes", needs: onPath, runs: "ls -l -- ${path}", paths: onPath},
	{name: "directory_tree", needs: onPath, runs: "ls -R -- ${path}", paths: onPath},
	{name: "search_files", needs: arguments{"path", "pattern"}, runs: "ls -R -- ${path}", paths: onPath},
	{name: "get_file_info", needs: onPath, runs: "stat -- ${path}", paths: onPath},

	// Other file servers.
	{name: "delete_file", absolute: true, remove: "path"},
	{name: "copy_file", needs: arguments{"source", "destination"}, runs: "cp -R -T -- ${source} ${destination}", paths: arguments{"source", "destination"}},

	// @wonderwhy-er/desktop-commander
	{name: "read_file", when: mcpOption{"isUrl", "true"}, url: "path"},
	{name: "edit_block", write: "file_path"},
	{name: "write_pdf", lacks: "outputPath", write: "path"},
	{name: "write_pdf", needs: arguments{"outputPath"}, read: "path", write: "outputPath"},
	{name: "start_search", when: mcpOption{"searchType", "content"}, search: "path"},
	{name: "start_process", script: "command"},

	// mcp-server-fetch
	{name: "fetch", url: "url"},

	// mcp-server-git, which says repo_path, and @cyanheads/git-mcp-server, which says path.
	{name: "git_status", dir: repository, runs: "git status"},
	{name: "git_log", dir: repository, runs: "git log"},
	{name: "git_diff", dir: repository, runs: "git diff ${source} ${target} -- ${paths}"},
	{name: "git_diff_staged", dir: repository, runs: "git diff --cached"},
	{name: "git_diff_unstaged", dir: repository, runs: "git diff"},
	{name: "git_show", dir: repository, runs: "git show ${revision} ${object}"},
	{name: "git_add", dir: repository, runs: "git add -- ${files} ${paths}", switches: []mcpOption{{"all", "--all"}, {"force", "--force"}}},
	{name: "git_commit", needs: arguments{"message"}, dir: repository, runs: "git commit --message=${message}",
		switches: []mcpOption{{"amend", "--amend"}, {"noVerify", "--no-verify"}}},
	{name: "git_init", dir: repository, runs: "git init"},
	{name: "git_create_branch", needs: arguments{"branch_name"}, dir: repository, runs: "git branch ${branch_name} ${base_branch}"},
	{name: "git_checkout", needs: arguments{"branch_name"}, dir: repository, runs: "git checkout ${branch_name}"},
	{name: "git_reset", lacks: "mode", dir: repository, runs: "git reset ${target} -- ${paths}"},

	// @cyanheads/git-mcp-server
	{name: "git_reset", needs: arguments{"mode"}, dir: onPath, runs: "git reset --${mode} ${target} -- ${paths}"},
	{name: "git_checkout", needs: arguments{"target"}, dir: onPath, runs: "git checkout ${target} -- ${paths}", switches: gitForce},
	{name: "git_clean", dir: onPath, runs: "git clean",
		switches: []mcpOption{{"force", "--force"}, {"dryRun", "--dry-run"}, {"directories", "-d"}, {"ignored", "-x"}}},
	{name: "git_stash", needs: arguments{"mode"}, dir: onPath, runs: "git stash ${mode} ${stashRef}"},
	{name: "git_branch", when: mcpOption{"mode", "delete"}, dir: onPath, runs: "git branch --delete ${branchName}", switches: gitForce},
	{name: "git_branch", when: mcpOption{"mode", "create"}, dir: onPath, runs: "git branch ${branchName} ${startPoint}", switches: gitForce},
	{name: "git_branch", when: mcpOption{"mode", "rename"}, dir: onPath, runs: "git branch --move ${branchName} ${newBranchName}", switches: gitForce},
	{name: "git_tag", when: mcpOption{"mode", "delete"}, dir: onPath, runs: "git tag --delete ${tagName}"},
	{name: "git_tag", when: mcpOption{"mode", "create"}, dir: onPath, runs: "git tag ${tagName} ${commit}", switches: gitForce},
	{name: "git_worktree", when: mcpOption{"mode", "remove"}, dir: onPath, runs: "git worktree remove ${worktreePath}", switches: gitForce},
	{name: "git_merge", dir: onPath, runs: "git merge ${branch}"},
	{name: "git_rebase", dir: onPath, runs: "git rebase ${upstream} ${branch}"},
	{name: "git_fetch", dir: onPath, runs: "git fetch ${remote}"},
	{name: "git_pull", dir: onPath, runs: "git pull ${remote} ${branch}"},
	{name: "git_clone", needs: arguments{"url"}, runs: "git clone -- ${url} ${path}", paths: onPath},
	{name: "git_push", lacks: "remoteBranch", dir: onPath, runs: "git push ${remote} ${branch}",
		defaults: []mcpOption{{"remote", "origin"}}, switches: gitPush},
	{name: "git_push", needs: arguments{"remoteBranch"}, dir: onPath, runs: "git push ${remote} ${branch}:${remoteBranch}",
		defaults: []mcpOption{{"remote", "origin"}, {"branch", "HEAD"}}, switches: gitPush},

	// GitHub's own server, and @modelcontextprotocol/server-github. Their paths are not this machine's.
	{name: "create_or_update_file", needs: onGitHubBranch, runs: commitOnGitHub},
	{name: "push_files", needs: onGitHubBranch, runs: commitOnGitHub},
	{name: "delete_file", needs: onGitHubBranch, runs: commitOnGitHub},
	{name: "create_branch", needs: onGitHubBranch, runs: commitOnGitHub},
	{name: "merge_pull_request", needs: onGitHub, runs: "gh pr merge ${pull_number} ${pullNumber} --repo=${owner}/${repo}"},
	{name: "create_pull_request", needs: onGitHub, runs: "gh pr create --repo=${owner}/${repo} --base=${base} --head=${head}"},
	{name: "create_pull_request_review", needs: onGitHub, runs: "gh pr review ${pull_number} --repo=${owner}/${repo}"},
	{name: "create_issue", needs: onGitHub, runs: "gh issue create --repo=${owner}/${repo}"},
	{name: "update_issue", needs: onGitHub, runs: "gh issue edit ${issue_number} --repo=${owner}/${repo}"},
	{name: "add_issue_comment", needs: onGitHub, runs: "gh issue comment ${issue_number} --repo=${owner}/${repo}"},
	{name: "fork_repository", needs: onGitHub, runs: "gh repo fork ${owner}/${repo}"},
	{name: "create_repository", needs: arguments{"name"}, runs: "gh repo create ${name}", switches: []mcpOption{{"private", "--private"}}},

	// SQL. psql stands for the client where a tool's name does not tell the database.
	{name: "query", needs: arguments{"sql"}, runs: "psql --command ${sql}"},                       // @modelcontextprotocol/server-postgres
	{name: "execute_sql", suffixed: true, needs: arguments{"sql"}, runs: "psql --command ${sql}"}, // DBHub, postgres-mcp
	{name: "execute_sql", needs: arguments{"query"}, runs: "psql --command ${query}"},             // Supabase
	{name: "apply_migration", needs: arguments{"query"}, runs: "psql --command ${query}"},
	{name: "run_sql", needs: arguments{"sql"}, runs: "psql --command ${sql}"}, // Neon
	{name: "run_sql_transaction", needs: arguments{"sqlStatements"}, runs: "psql --command=${sqlStatements}"},
	{name: "prepare_database_migration", needs: arguments{"migrationSql"}, runs: "psql --command ${migrationSql}"},
	{name: "mysql_query", needs: arguments{"sql"}, runs: "mysql --execute ${sql}"}, // @benborla29/mcp-server-mysql
	{name: "read_query", needs: arguments{"query"}, runs: "sqlite3 -cmd ${query}"}, // mcp-server-sqlite
	{name: "write_query", needs: arguments{"query"}, runs: "sqlite3 -cmd ${query}"},
	{name: "create_table", needs: arguments{"query"}, runs: "sqlite3 -cmd ${query}"},

	// mongodb-mcp-server
	{name: "drop_database", needs: arguments{"database"}, runs: "mongosh --eval db.getSiblingDB('${database}').dropDatabase()"},
	{name: "drop_collection", needs: arguments{"database", "collection"}, runs: "mongosh --eval db.getSiblingDB('${database}').${collection}.drop()"},
	{name: "delete_many", needs: arguments{"database", "collection"}, defaults: []mcpOption{{"filter", "{}"}},
		runs: "mongosh --eval db.getSiblingDB('${database}').${collection}.deleteMany(${filter})"},
}

var (
	gitForce = []mcpOption{{"force", "--force"}}
	gitPush  = []mcpOption{
		{"force", "--force"}, {"forceWithLease", "--force-with-lease"}, {"delete", "--delete"}, {"tags", "--tags"}, {"dryRun", "--dry-run"},
	}
)
