package machine

// The values of [FileFacts.Worktree], besides [Unknown].
const (
	LinkedWorktree = "linked"
	noWorktree     = "none"
)

// Worktree says whether the call starts in a linked worktree of the project's repository, and the file lies in that tree.
// It is unknown only if the call's directory is not on this machine. It starts no process.
func (f *FileFacts) Worktree() string {
	c := f.call
	isHere := c.Reader.ask(DirectoryExists, c.Cwd).yes()
	if c.Reader.note(isHere); !isHere {
		return Unknown
	}
	root, projectRoot := c.Reader.ask(Root, c.Cwd).text(), c.Reader.ask(Root, c.Paths.Project).text()
	if root == "" || projectRoot == "" || root == projectRoot || f.file.Unknown || f.file.Remote || !c.Paths.Within(f.file.Path, root) {
		return noWorktree
	}
	repository := c.Reader.ask(Repository, root).text()
	if repository == "" || repository == root+"/.git" || repository != c.Reader.ask(Repository, projectRoot).text() {
		return noWorktree
	}
	return LinkedWorktree
}
