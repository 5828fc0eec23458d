package policy

const (
	recommendedPack = "builtin/recommended"
	infraPack       = "builtin/infra"
)

// ownInfra lets a policy's own use of builtin/infra take the place of the one in
// builtin/recommended. A second copy would defeat its disable, mode and params,
// and policies were written when the default did not have that pack.
type ownInfra struct {
	named     bool     // something other than builtin/recommended uses the pack
	inherited settings // the params and disables that builtin/recommended was given
}

func (o *ownInfra) inherit(s settings) {
	o.inherited = settings{params: s.params, disable: s.disable}.over(o.inherited)
}

// tuneOwnInfra lays the policy's own settings for builtin/infra over the inherited
// ones, so that `strict: true` on builtin/recommended reaches every pack.
func (l *loader) tuneOwnInfra() {
	if u := l.units[infraPack]; l.infra.named && u != nil {
		for _, c := range l.copies[u] {
			l.files[c.file] = c.over(l.infra.inherited).within(u.file).apply(u)
		}
	}
}
