package facts

import (
	"bytes"
	"os"
)

// maxPackedRefs bounds a file that the agent can write. A larger one vouches for no branch.
const maxPackedRefs = 32 << 20

// mayBeBranch reports whether git could take name for a branch of the repository around dir.
func (p *fileSystem) mayBeBranch(dir, name string) bool {
	for ; dir != p.Dir(dir) && p.OnDisk(dir); dir = p.Dir(dir) {
		repository := dir + "/.git"
		if info, err := os.Stat(repository); err == nil {
			// A worktree's branches, and those in a table, are not looked into.
			return !info.IsDir() || exists(repository+"/reftable") ||
				exists(repository+"/refs/heads/"+name) || isPacked(repository, name)
		}
	}
	return true
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func isPacked(repository, branch string) bool {
	name := repository + "/packed-refs"
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxPackedRefs {
		return false
	}
	refs, _ := os.ReadFile(name)
	return bytes.Contains(refs, []byte(" refs/heads/"+branch+"\n"))
}
