package programs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"gopkg.in/yaml.v3"
)

func policySchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	data, err := os.ReadFile("../../../schema/policy.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	schema := new(jsonschema.Schema)
	if err := json.Unmarshal(data, schema); err != nil {
		t.Fatal(err)
	}
	return schema
}

func enum[Word ~string](words []Word, suffix string) (values []any) {
	for _, word := range words {
		values = append(values, string(word)+suffix)
	}
	return values
}

func TestSchemaListsThePolicyVocabulary(t *testing.T) {
	definitions := policySchema(t).Definitions
	for name, want := range map[string][]any{
		"valueRole":   slices.DeleteFunc(enum(PolicyRoles, ""), func(role any) bool { return role == string(Command) }),
		"operandRole": append(enum(PolicyRoles, ""), enum(PolicyRoles, repeats)...),
		"effect":      enum(PolicyEffects, ""),
	} {
		if got := definitions[name].Enum; !slices.Equal(got, want) {
			t.Errorf("%s: the schema has %v, want %v", name, got, want)
		}
	}
}

// tableSchema is the schema of a policy, with the keys and words that only the built-in table may use.
func tableSchema(t *testing.T) *jsonschema.Schema {
	schema := policySchema(t)
	extend := func(name string, words ...[]any) {
		schema.Definitions[name].Enum = append(schema.Definitions[name].Enum, slices.Concat(words...)...)
	}
	extend("valueRole", enum(tableRoles, ""))
	extend("operandRole", enum(tableRoles, ""), enum(tableRoles, repeats))
	extend("effect", enum(tableEffects, ""))
	program, option := schema.Definitions["program"].Properties, schema.Definitions["option"].Properties
	program["default_operand"] = &jsonschema.Schema{Type: "string"}
	program["traits"] = &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Enum: enum(traitNames, "")}}
	program["behavior"], program["language"] = &jsonschema.Schema{Enum: enum(behaviors, "")}, &jsonschema.Schema{Enum: enum(languages, "")}
	option["optional"], option["pair"] = &jsonschema.Schema{Type: "boolean"}, &jsonschema.Schema{Type: "boolean"}
	option["many"] = &jsonschema.Schema{Type: "boolean"}
	option["implies"], option["asked_as"] = &jsonschema.Schema{Ref: "#/definitions/names"}, &jsonschema.Schema{Ref: "#/definitions/names"}
	return schema
}

// withTextKeys makes keys such as 0 and true into strings, as JSON has them.
func withTextKeys(n *yaml.Node) *yaml.Node {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 && child.Value != "<<" {
			child.Tag = "!!str"
		}
		withTextKeys(child)
	}
	return n
}

func TestTableFitsTheSchema(t *testing.T) {
	resolved, err := tableSchema(t).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob("table/*.yaml")
	if len(paths) == 0 {
		t.Fatal("found no table")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var root yaml.Node
		var value any
		if err = yaml.Unmarshal(data, &root); err == nil {
			err = withTextKeys(&root).Decode(&value)
		}
		if err == nil {
			err = resolved.Validate(value)
		}
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}
