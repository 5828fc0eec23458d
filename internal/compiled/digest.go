package compiled

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// Digest identifies the policy by its content. Comments, layout and the paths
// of its files do not count, so it is the same on every machine of a fleet.
func (p *Policy) Digest() string {
	sum := sha256.New()
	for _, file := range p.Files {
		content := *file.File
		content.Name, content.Log.Path = "", ""
		sum.Write([]byte(jsonval.Text(content)))
	}
	return "sha256:" + hex.EncodeToString(sum.Sum(nil))
}
