package compiled

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// Digest identifies the policy by its content. Comments, layout and the paths
// of its files do not count, so it is the same on every machine of a fleet.
func (p *Policy) Digest() string {
	sum := newDigest()
	for _, file := range p.Files {
		sum.add(*file.File)
	}
	return sum.String()
}

type digest struct{ hash.Hash }

func newDigest() digest { return digest{sha256.New()} }

func (d digest) add(content policy.File) {
	content.Name, content.Log.Path = "", ""
	d.Write([]byte(jsonval.Text(content)))
}

func (d digest) String() string { return "sha256:" + hex.EncodeToString(d.Sum(nil)) }
