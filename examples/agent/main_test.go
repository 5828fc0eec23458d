package main

func Example() {
	main()
	// Output:
	// go test ./... -> ran map[cmd:go test ./... timeout:60000]
	// git push --force -> deny: Push to a new branch instead.
	// rm -rf ~ -> deny: This reaches the whole project, home directory or file system. Name the files or the subdirectory that you mean.
	// terraform apply -> ask: This changes real infrastructure.
	// printenv GITHUB_TOKEN -> [REDACTED:github-token]
	// go vet ./... -> ran map[cmd:go vet ./...]
	// ls -> deny: The session's tool calls are used up.
}
