package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/text/suggest"
)

// aiMemoryClasses lists ai-memory's events by the deadline of their class.
var aiMemoryClasses = []struct {
	deadline time.Duration
	events   []string
}{
	{5 * time.Second, []string{
		"pre_store", "post_store", "pre_delete", "post_delete", "pre_archive", "pre_promote", "post_promote",
		"pre_link", "post_link", "pre_consolidate", "post_consolidate", "pre_governance_decision", "post_governance_decision",
		"pre_reflect", "post_reflect", "pre_compaction", "on_compaction_rollback", "pre_transcript_store", "post_transcript_store",
	}},
	{2 * time.Second, []string{"pre_recall", "post_recall", "pre_search", "post_search"}},
	{time.Second, []string{"on_index_eviction"}},
	{50 * time.Millisecond, []string{"pre_recall_expand"}},
}

// aiMemory lowers ai-memory's hooks.toml.
func (w *lowering) aiMemory(root *configtree.Node) {
	var known []string
	for _, class := range aiMemoryClasses {
		known = append(known, class.events...)
		for _, event := range class.events {
			w.declare(event, class.deadline)
		}
	}
	w.checkForeignKeys(root, "the file", "hook")
	for _, n := range root.Get("hook").Items {
		h := w.beginHook(n, ProtocolAIMemory)
		if n.Kind != configtree.Map {
			continue
		}
		at := h.setOrigin("event", w.need(n, "an ai-memory hook", "event"))
		switch event := w.text(at, "event"); {
		case event == "pre_signal_send": // added after the others
			w.declare(event, aiMemoryClasses[0].deadline)
			fallthrough
		case slices.Contains(known, event):
			w.aiMemoryHook(h, n, event)
		case at != nil:
			hint := suggest.Hint(event, known)
			if hint == "" {
				hint = "[[hook]] is ai-memory's format; a native hook starts with [[hooks]]"
			}
			w.fail(at, hint, "ai-memory has no event %q", event)
		}
	}
}

func (w *lowering) aiMemoryHook(h *draft, n *configtree.Node, event string) {
	need := func(key string) *configtree.Node { return w.need(n, "an ai-memory hook", key) }
	w.checkForeignKeys(n, "a hook", "event", "command", "priority", "timeout_ms", "enabled", "namespace", "mode", "fail_mode", "if")
	h.Name, h.Events = w.nextHookName(event), []string{event}
	h.Priority, h.Disabled = w.integer(need("priority"), "priority"), !w.boolean(need("enabled"), "enabled", true)
	if w.timeout(h, need("timeout_ms"), "timeout_ms", time.Millisecond, 0); h.Timeout > 30*time.Second {
		w.fail(n.Get("timeout_ms"), "", "timeout_ms is over ai-memory's limit of 30000")
	}
	if w.choice(h.setOrigin("on_error", n.Get("fail_mode")), "fail_mode", "open", "closed") == "closed" {
		h.OnError = OnErrorDeny
	}
	at := need("command")
	command := &Command{Argv: []string{w.filled(at, "command")}}
	mode := w.choice(n.Get("mode"), "mode", "exec", "daemon")
	if mode == "daemon" || mode == "" && slices.Contains([]string{"post_recall", "post_search", "pre_recall_expand"}, event) {
		h.Daemon = command
		h.setDerivedOrigin("daemon", at)
	} else {
		h.Command = command
		h.setDerivedOrigin("command", at)
	}
	at = need("namespace")
	if namespace := strings.TrimSpace(w.filled(at, "namespace")); namespace != "*" && namespace != "" {
		h.addCondition(inNamespace(namespace), at)
	}
	w.add(h)
}

// inNamespace returns the condition for a namespace, or for p/*: p and all below it.
func inNamespace(pattern string) string {
	if parent, ok := strings.CutSuffix(pattern, "/*"); ok {
		return fmt.Sprintf(`has(payload.namespace) && payload.namespace != null && (payload.namespace + "/").startsWith(%q)`, parent+"/")
	}
	return fmt.Sprintf(`has(payload.namespace) && payload.namespace == %q`, pattern)
}
