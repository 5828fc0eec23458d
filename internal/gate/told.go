package gate

import (
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

// A teller says what one protocol tells its caller of a result. It must have no effects.
type teller func(*eval.Result) audit.Answer

// asItIs is the teller of celgate's own JSON.
func asItIs(result *eval.Result) audit.Answer {
	return audit.Answer{Decision: result.Decision, Rewrote: result.Delta != nil}
}

// denied is what a refusal tells a caller in that JSON.
var denied = audit.Answer{Decision: policy.Deny}

func answerOf(reply host.Reply) audit.Answer {
	return audit.Answer{Decision: reply.Decision, Rewrote: reply.Rewrites}
}

// unlessLate tells nothing of a result that comes after its call was refused.
func (tell teller) unlessLate(this *attempt) teller {
	return func(result *eval.Result) audit.Answer {
		if this.overdue.Load() {
			return audit.Answer{Late: true}
		}
		return tell(result)
	}
}
