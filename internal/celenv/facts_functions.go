package celenv

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/decls"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/facts/secrets"
)

func factFunctions() []cel.EnvOption {
	param := cel.TypeParamType("T")
	return []cel.EnvOption{
		listMethod("is", &commandType, (*facts.Command).Is),
		listMethod("has_words", &commandType, (*facts.Command).HasWords),
		method("flag", &commandType, (*facts.Command).Flag),
		cel.Function("value", cel.MemberOverload("command_value",
			[]*cel.Type{commandType.cel, cel.StringType}, cel.StringType,
			cel.BinaryBinding(func(c, name ref.Val) ref.Val {
				return types.String(c.Value().(*facts.Command).Value(string(name.(types.String))))
			}))),
		listMethod("within", &fileType, (*facts.File).Within),
		listMethod("covers", &fileType, (*facts.File).Covers),
		listMethod("ends_with", &fileType, (*facts.File).EndsWith),
		listMethod("by", &fileType, (*facts.File).By),
		stringOrListMethod("glob", &fileType, withGlobs((*facts.File).Glob)),
		stringOrListMethod("looks_at", &commandType, withGlobs(facts.LooksAt)),
		listMethod("under", &urlType, (*facts.URL).Under),
		cel.Function("secrets", cel.Overload("secrets_value",
			[]*cel.Type{cel.DynType}, cel.ListType(cel.StringType),
			onJSON(func(v any) ref.Val { return types.NewStringList(types.DefaultTypeAdapter, secrets.Find(v)) }))),
		cel.Function("redact", cel.Overload("redact_value",
			[]*cel.Type{param}, param,
			onJSON(func(v any) ref.Val { return types.DefaultTypeAdapter.NativeToValue(secrets.Redact(v)) }))),
	}
}

// method declares a test on a record that takes one string.
// It is called only with arguments of the declared types.
func method[T any](name string, t *recordType[T], test func(*T, string) bool) cel.EnvOption {
	return cel.Function(name, cel.MemberOverload(t.cel.TypeName()+"_"+name,
		[]*cel.Type{t.cel, cel.StringType}, cel.BoolType,
		cel.BinaryBinding(func(target, arg ref.Val) ref.Val {
			return types.Bool(test(target.Value().(*T), string(arg.(types.String))))
		})))
}

// listMethod declares a test on a record that takes one string or a list of them.
func listMethod[T any](name string, t *recordType[T], test func(*T, ...string) bool) cel.EnvOption {
	return stringOrListMethod(name, t, func(target *T, arg ref.Val) (holds, ok bool) {
		texts, ok := Strings(arg)
		return ok && test(target, texts...), ok
	})
}

// withGlobs adapts a test on patterns. It prepares a constant list of them only once.
func withGlobs[T any](test func(*T, *facts.Globs) bool) func(*T, ref.Val) (holds, ok bool) {
	return func(target *T, arg ref.Val) (holds, ok bool) {
		if constant, ok := arg.(*stringList); ok {
			return test(target, constant.globs()), true
		}
		patterns, ok := Strings(arg)
		return ok && test(target, facts.NewGlobs(patterns...)), ok
	}
}

func stringOrListMethod[T any](name string, t *recordType[T], test func(*T, ref.Val) (holds, ok bool)) cel.EnvOption {
	binding := cel.BinaryBinding(func(target, arg ref.Val) ref.Val {
		r, isRecord := target.(*record[T])
		if !isRecord {
			return decls.MaybeNoSuchOverload(name, target, arg)
		}
		holds, ok := test(r.p, arg)
		if !ok && arg.Type() != types.ListType {
			return decls.MaybeNoSuchOverload(name, target, arg)
		}
		if !ok {
			return types.NewErr("%s takes a string or a list of strings", name)
		}
		return types.Bool(holds)
	})
	id := t.cel.TypeName() + "_" + name
	// The binding checks the types itself, which takes less than cel-go's guards do.
	return cel.Function(name, decls.DisableTypeGuards(true),
		cel.MemberOverload(id, []*cel.Type{t.cel, cel.StringType}, cel.BoolType, binding),
		cel.MemberOverload(id+"_list", []*cel.Type{t.cel, cel.ListType(cel.StringType)}, cel.BoolType, binding))
}

func onJSON(fn func(any) ref.Val) cel.OverloadOpt {
	return cel.UnaryBinding(func(arg ref.Val) ref.Val {
		v, err := toJSON(arg)
		if err != nil {
			return types.WrapErr(err)
		}
		return fn(v)
	})
}
