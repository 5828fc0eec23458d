package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// withSystemBundle returns a celgate whose system layer holds the policy, as a synced bundle. That
// layer's place is fixed when the program is linked, so this is always a build of the checkout.
func (s site) withSystemBundle(ctx context.Context, policy []byte) (celgate string, err error) {
	dir := filepath.Join(s.scratch, "managed")
	if err := os.MkdirAll(filepath.Join(dir, "policy"), 0o700); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, "policy", "corp.yaml"), policy, 0o600); err != nil {
		return "", err
	}
	celgate = filepath.Join(dir, "celgate")
	system := "github.com/celgate/celgate/internal/bundle/installed.SystemDirOverride=" + filepath.Join(dir, "etc")
	if err := installCelgate(ctx, celgate, fmt.Sprintf("%s -X '%s'", stripped, system)); err != nil {
		return "", err
	}
	const publishAndSync = `
		ssh-keygen -q -t ed25519 -N '' -f key
		echo "corp $(cat key.pub)" > signers
		./celgate bundle build policy --name corp --serial 1 -o corp.tgz
		ssh-keygen -Y sign -f key -n celgate-bundle corp.tgz
		./celgate bundle sync corp.tgz --signers signers --dir etc`
	cmd := exec.CommandContext(ctx, "sh", "-ec", publishAndSync)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + s.home, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("syncing a bundle: %w\n%s", err, out)
	}
	return celgate, nil
}
