package compiled

import (
	"cmp"
	"slices"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/policy"
)

// NamedSources is the [Version.Name] of the sources that were named, as by --policy.
const NamedSources = "policy"

// A Version says which policy one layer holds. Its JSON is stored data.
type Version struct {
	// Name is default, system, user, project:DIR or [NamedSources].
	Name string `json:"name"`

	// Digest is what [Policy.Digest] would be for the layer's files alone.
	Digest string `json:"digest"`

	// Bundle is the first bundle that the layer has files from, or nil.
	Bundle *installed.ID `json:"bundle,omitzero"`
}

// Versions returns the layers of p that have files, in load order. It reads nothing
// from the disk, and costs as much as [Policy.Digest]: call it once for a policy.
func Versions(p *policy.Policy) []Version {
	var versions []Version
	var digests []digest
	for _, file := range p.Files {
		if file.Name == "" && file.Layer != "" { // the default layer's copy of another layer's declarations
			continue
		}
		name := cmp.Or(file.Layer, NamedSources)
		i := slices.IndexFunc(versions, func(v Version) bool { return v.Name == name })
		if i < 0 {
			i, versions, digests = len(versions), append(versions, Version{Name: name}), append(digests, newDigest())
		}
		versions[i].Bundle = cmp.Or(versions[i].Bundle, installed.IDOf(file.Origin))
		file.Layer = "" // a project's holds a path
		digests[i].add(file)
	}
	for i := range versions {
		versions[i].Digest = digests[i].String()
	}
	return versions
}
