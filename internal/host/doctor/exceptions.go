package doctor

import (
	"time"

	"github.com/celgate/celgate/internal/compiled"
)

func (r *Report) checkExpiries(p *compiled.Policy) {
	for _, d := range p.Expiries(time.Now()) {
		code := codeExceptionExpiring
		if d.Code == compiled.CodeExceptionExpired {
			code = codeExceptionExpired
		}
		r.warn(code, "%s: %s", d.Position, d.Message)
	}
}
