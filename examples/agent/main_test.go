package main

func Example() {
	main()
	// Output:
	// go test ./... -> ran map[command:go test ./... timeout:60000]
	// git push --force -> deny: Push to a new branch instead.
	// terraform apply -> ask: This changes real infrastructure.
	// printenv GITHUB_TOKEN -> [REDACTED:github-token]
	// go vet ./... -> ran map[command:go vet ./...]
	// ls -> deny: The session's tool calls are used up.
}
