package released_test

import (
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/audit/report"
	"github.com/celgate/celgate/internal/author/explain"
	"github.com/celgate/celgate/internal/author/lint"
	"github.com/celgate/celgate/internal/author/replay"
	"github.com/celgate/celgate/internal/bundle"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/gate/approval"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/doctor"
	"github.com/celgate/celgate/internal/memory/listing"
	"github.com/celgate/celgate/internal/released"
	"github.com/celgate/celgate/policy"
)

func TestPackNames(t *testing.T) {
	files, _ := filepath.Glob("../../policy/builtin/*.yaml")
	var names []string
	for _, file := range files {
		pack := path.Join("builtin", strings.TrimSuffix(filepath.Base(file), ".yaml"))
		if strings.HasSuffix(pack, "_test") {
			continue
		}
		p, err := policy.Load(pack)
		if err != nil {
			t.Fatal(err)
		}
		// A use entry can name the hooks and params of all that the pack uses.
		for _, used := range p.Files {
			for _, hook := range used.Hooks {
				names = append(names, pack+" hook "+hook.Name)
			}
			for param, value := range used.Params {
				names = append(names, pack+" param "+param+" "+jsonType(value))
			}
		}
	}
	released.Check(t, "packs", names)
}

func jsonType(value any) string {
	switch value.(type) {
	case []any:
		return "list"
	case map[string]any:
		return "map"
	case jsonval.Number:
		return "number"
	}
	return reflect.TypeOf(value).Name()
}

func TestHostNames(t *testing.T) {
	var names []string
	for _, h := range host.All() {
		for _, event := range h.Events {
			names = append(names, h.Name+" "+event.Name+" "+event.Ours)
		}
	}
	released.Check(t, "hosts", names)
}

func TestJSONKeys(t *testing.T) {
	var keys []string
	for format, value := range map[string]any{
		"event": policy.Event{}, "result": eval.Result{}, "log": audit.Record{},
		"check": lint.Report{}, "doctor": doctor.Report{}, "explain": explain.Report{}, "replay": replay.Report{},
		"memory": listing.Report{}, "bundle": bundle.Report{}, "approve": approval.Listing{}, "log-report": report.Report{},
	} {
		keys = append(keys, jsonKeys(format+" ", reflect.TypeOf(value))...)
	}
	released.Check(t, "json", slices.Compact(keys))
}

func jsonKeys(prefix string, t reflect.Type) (keys []string) {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		return jsonKeys(prefix, t.Elem())
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case field.Anonymous && name == "":
			keys = append(keys, jsonKeys(prefix, field.Type)...)
		case name != "" && name != "-":
			keys = append(append(keys, prefix+"."+name), jsonKeys(prefix+"."+name, field.Type)...)
		}
	}
	return keys
}
