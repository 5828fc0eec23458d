package celenv

import (
	"math/bits"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/celgate/celgate/internal/facts"
)

// Prices are set so that a unit stands for some tens of nanoseconds, and for
// about 16 bytes of memory that stays in use.
const (
	readBytesPerUnit  = 64
	buildBytesPerUnit = 16
	regexBytesPerUnit = 2

	listCost     = 4   // a new list, apart from its elements
	mapCost      = 24  // a new map, apart from its entries
	timeZoneCost = 500 // a zone is read from disk each time

	smallWeight = 16       // of a constant that is as cheap to read as a node is to run
	maxText     = 64 << 20 // bytes of a string that an expression builds

	usualOptions = 8   // of a command
	shortText    = 256 // bytes of a usual path or word

	unaffordable = Budget + 1
)

// A price returns the cost of a call from its operands. It must do no more work
// than it charges for, and may stop counting at limit.
type price func(limit int64, args []ref.Val) int64

// isExempt lists the functions whose work does not depend on the size of their operands.
func isExempt(name string) bool {
	switch name {
	case operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Conditional, operators.NotStrictlyFalse,
		operators.Subtract, operators.Multiply, operators.Divide, operators.Modulo, operators.Negate,
		operators.Index, operators.OptIndex, operators.OptSelect, // guards.go charges for their keys
		"or", "orValue", "hasValue", "first", "last", "optional.of", "optional.none", "optional.ofNonZeroValue",
		overloads.TypeConvertType, overloads.TypeConvertDyn, probeFunction:
		return true
	}
	return false
}

// isScan lists the functions that read a text once and build nothing. They are exempt
// outside loops, where each runs once on a text that is the event's or has been paid for.
func isScan(name string) bool {
	return name == overloads.Contains || name == overloads.StartsWith || name == overloads.EndsWith || name == overloads.Size
}

// isComparison lists the functions that read no more than their smaller operand.
// They are exempt if that is a small constant.
func isComparison(name string) bool {
	switch name {
	case operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals,
		overloads.StartsWith, overloads.EndsWith:
		return true
	}
	return false
}

// isTest reports whether a function only tests its two operands. Such a call is
// exempt when both are short, which spares most calls the work of pricing.
func isTest(name string) bool {
	return isScan(name) || isComparison(name) ||
		slices.Contains([]string{operators.In, "is", "by", "ends_with", "flag", "value", "within", "covers", "under"}, name)
}

func isShort(v ref.Val) bool {
	switch v := v.(type) {
	case types.String:
		return len(v) < shortText
	case types.Int:
		return true
	case *stringList:
		return v.weight <= smallWeight
	case *record[facts.Command]:
		return v.p.OptionCount() < usualOptions
	case *record[facts.File]:
		return len(v.p.Path) < shortText && v.p.Command.OptionCount() < usualOptions
	}
	return false
}

// priceOf returns how to price a call, or nil if it is exempt.
func (p *planner) priceOf(e ast.Expr, b *Binding) price {
	call := e.AsCall()
	name := call.FunctionName()
	switch {
	case isExempt(name),
		b == nil && isScan(name),
		name == operators.Add && isAccumulator(call.Args()[0]), // the loop pays for each turn
		name == "value" && len(call.Args()) == 0:               // of an optional
		return nil
	case isComparison(name):
		if slices.ContainsFunc(Operands(call), func(e ast.Expr) bool { return p.isSmall(e, b) }) {
			return nil
		}
		return comparePrice
	case p.discarded[e.ID()]:
		return readPrice
	}
	return priceByName(name)
}

// priceByName gives a function that it does not list the price of copying all its operands.
// A function that can do more than that needs a case here.
func priceByName(name string) price {
	switch name {
	case overloads.Contains, overloads.Size, keyGuard:
		return readPrice
	case operators.Add:
		return addPrice
	case operators.In:
		return membershipPrice
	case "indexOf", "lastIndexOf":
		return indexOfPrice
	case "replace":
		return replacePrice
	case "split":
		return splitPrice
	case "join":
		return joinPrice
	case "format":
		return formatPrice
	case "strings.quote":
		return quotePrice
	case "lists.range":
		return rangePrice
	case "slice", "reverse":
		return shallowCopyPrice
	case "sort", "@sortByAssociatedKeys":
		return sortPrice
	case "distinct":
		return distinctPrice
	case "sets.contains", "sets.equivalent", "sets.intersects":
		return setsPrice
	case "secrets":
		return secretsPrice
	case "redact":
		return redactPrice
	case "is", "by", "flag", "value", "looks_at":
		return commandPrice
	case "has_words":
		return wordsPrice
	case "ends_with", "within", "covers", "glob", "under":
		return locationPrice
	case overloads.TimeGetFullYear, overloads.TimeGetMonth, overloads.TimeGetDayOfYear, overloads.TimeGetDate,
		overloads.TimeGetDayOfMonth, overloads.TimeGetDayOfWeek, overloads.TimeGetHours, overloads.TimeGetMinutes,
		overloads.TimeGetSeconds, overloads.TimeGetMilliseconds:
		return timePrice
	}
	return copyPrice
}

// isSmall reports whether every value that e can have is a small constant.
func (p *planner) isSmall(e ast.Expr, b *Binding) bool {
	values, ok := p.possibleValues(e, b)
	return ok && !slices.ContainsFunc(values, func(v ref.Val) bool { return measure(smallWeight, v).weight() > smallWeight })
}

// noteDiscarded records the operands that a call only tests. A string that is
// built for such a call is garbage at once, so it costs time but no memory.
func (p *planner) noteDiscarded(call ast.CallExpr) {
	for _, operand := range Operands(call) {
		switch operand.AsCall().FunctionName() {
		case "lowerAscii", "upperAscii", "trim", "substring", "charAt":
			if name := call.FunctionName(); name == overloads.Matches || isTest(name) {
				p.discarded[operand.ID()] = true
			}
		}
	}
}

// turnCost returns the cost of running e once, apart from its calls.
func (p *planner) turnCost(e ast.Expr) (cost int64) {
	Walk(e, nil, func(e ast.Expr, _ *Binding) bool {
		if !isAccumulator(e) {
			cost++
		}
		switch e.Kind() {
		case ast.SelectKind:
			if p.readsMachine(e) {
				cost += machineFieldCost
			}
		case ast.MapKind:
			cost += mapCost
		case ast.ListKind:
			items := e.AsList().Elements()
			if !slices.ContainsFunc(items, func(e ast.Expr) bool { return e.Kind() != ast.LiteralKind }) {
				return false // it is built at load
			}
			cost += listCost
		case ast.CallKind:
			// The list that carries an element to the result of map or filter is not kept.
			if args := e.AsCall().Args(); e.AsCall().FunctionName() == operators.Add && isAccumulator(args[0]) && args[1].Kind() == ast.ListKind {
				cost += 1 + p.turnCost(args[1].AsList().Elements()[0])
				return false
			}
		}
		return true
	})
	return cost
}

// isAccumulator reports whether e is the list that map or filter is building.
func isAccumulator(e ast.Expr) bool {
	return e.Kind() == ast.IdentKind && e.AsIdent() == accumulatorName
}

var accumulatorName = ast.NewExprFactory().AccuIdentName()

// textCost returns the cost of building a string.
func textCost(bytes int64) int64 {
	if bytes > maxText {
		return unaffordable
	}
	return bytes / buildBytesPerUnit
}

func copyPrice(limit int64, args []ref.Val) int64 {
	e := measure(limit, args...)
	return 4*e.items + e.copying + e.bytes/buildBytesPerUnit
}

func readPrice(_ int64, args []ref.Val) (cost int64) {
	for _, arg := range args {
		cost += textLength(arg) / readBytesPerUnit
	}
	return cost
}

func shallowCopyPrice(_ int64, args []ref.Val) int64 {
	if _, isList := args[0].(traits.Lister); isList {
		return listCost + length(args[0])
	}
	return textCost(textLength(args[0]))
}

func addPrice(_ int64, args []ref.Val) int64 {
	if _, isList := args[0].(traits.Lister); isList {
		return listCost + 2*(length(args[0])+length(args[1]))
	}
	return textCost(textLength(args[0]) + textLength(args[1]))
}

// comparePrice finds the lighter operand by measuring both ever further, so
// that a light one is never charged for measuring a heavy one.
func comparePrice(limit int64, args []ref.Val) int64 {
	if isScalar(args[0]) || isScalar(args[1]) {
		return min(textLength(args[0]), textLength(args[1])) / readBytesPerUnit
	}
	for reach := int64(smallWeight); ; reach *= 4 {
		if reach > limit/4 {
			reach = limit
		}
		if left := measure(reach, args[0]).weight(); left <= reach {
			return min(left, measure(left, args[1]).weight())
		}
		if right := measure(reach, args[1]).weight(); right <= reach {
			return right
		}
		if reach == limit {
			return unaffordable
		}
	}
}

func membershipPrice(limit int64, args []ref.Val) int64 {
	item, group := args[0], args[1]
	reading := textLength(item) / readBytesPerUnit
	switch _, isList := group.(traits.Lister); {
	case !isList:
		return reading
	case !isScalar(item):
		return measure(limit, group).weight()
	}
	most := length(group) * (1 + reading)
	if reading == 0 {
		return most
	}
	return min(most, measure(min(most, limit), group).weight())
}

// indexOfPrice allows for cel-go's search, which compares afresh at each place.
func indexOfPrice(_ int64, args []ref.Val) int64 {
	return (textLength(args[0]) + 8) * (textLength(args[1]) + 8) / readBytesPerUnit
}

// occurrences counts the second operand in the first, up to a count that a later operand may give.
func occurrences(args []ref.Val) int64 {
	text, _ := args[0].(types.String)
	part, _ := args[1].(types.String)
	n := int64(strings.Count(string(text), string(part)))
	if most, ok := args[len(args)-1].(types.Int); ok && most >= 0 {
		return min(n, int64(most))
	}
	return n
}

func replacePrice(_ int64, args []ref.Val) int64 {
	n := occurrences(args)
	result := textLength(args[0]) + n*(textLength(args[2])-textLength(args[1]))
	return n/4 + max(textCost(result), textLength(args[0])/readBytesPerUnit)
}

func splitPrice(limit int64, args []ref.Val) int64 {
	return listCost + occurrences(args) + readPrice(limit, args)
}

func joinPrice(limit int64, args []ref.Val) int64 {
	e := measure(limit, args[0])
	if e.depth > 1 {
		return formatPrice(limit, args) // the error prints the element that is no string
	}
	return e.items + textCost(e.bytes+e.items*textLength(args[len(args)-1]))
}

// formatPrice allows for numbers of hundreds of digits, and for the text of a
// nested value being copied into each level around it.
func formatPrice(limit int64, args []ref.Val) int64 {
	const itemCost = 24
	e := measure(limit, args...)
	return min(itemCost*e.items+textCost(e.bytes), unaffordable) * max(e.depth, 1)
}

// quotePrice allows for several copies, and for the escapes that double when a text is quoted again.
func quotePrice(_ int64, args []ref.Val) int64 {
	text, _ := args[0].(types.String)
	return 4*textCost(int64(len(text))) + int64(strings.Count(string(text), `\`)+strings.Count(string(text), `"`))
}

func rangePrice(_ int64, args []ref.Val) int64 {
	n, _ := args[0].(types.Int)
	return listCost + min(max(int64(n), 0), unaffordable)
}

// sortPrice prices sort, and sortBy, whose keys are the last operand.
func sortPrice(limit int64, args []ref.Val) int64 {
	keys := args[len(args)-1]
	rounds := int64(bits.Len64(uint64(length(keys))))
	return listCost + 2*length(args[0]) + measure(limit, keys).weight()*(1+rounds/2)
}

func distinctPrice(limit int64, args []ref.Val) int64 {
	return listCost + (1+length(args[0])/2)*measure(limit, args[0]).weight()
}

func setsPrice(limit int64, args []ref.Val) int64 {
	return (1 + length(args[0])) * (1 + measure(limit, args[1]).weight())
}

func secretsPrice(limit int64, args []ref.Val) int64 {
	e := measure(limit, args[0])
	return e.weight() + e.copying
}

// redactPrice allows for copying each map and string that holds a secret.
func redactPrice(limit int64, args []ref.Val) int64 {
	e := measure(limit, args[0])
	return e.items + e.copying + 2*e.jsonMaps + textCost(e.bytes)
}

// textsWeight is the weight of a method's argument, which is a string or a list of them.
func textsWeight(limit int64, arg ref.Val) int64 {
	switch arg := arg.(type) {
	case types.String:
		return 1 + int64(len(arg))/readBytesPerUnit
	case *stringList:
		return arg.weight
	}
	return 1 + measure(limit, arg).weight()
}

// commandPrice allows for each form or flag being looked for among the command's options.
func commandPrice(limit int64, args []ref.Val) int64 {
	var options int
	switch target := args[0].(type) {
	case *record[facts.Command]:
		options = target.p.OptionCount()
	case *record[facts.File]:
		options = target.p.Command.OptionCount()
	}
	cost := textsWeight(limit, args[1]) * (1 + int64(options)/usualOptions)
	if _, prepared := args[1].(*stringList); prepared {
		return cost / 4 // most forms are ruled out by the name alone
	}
	return cost
}

// wordsPrice allows for each form being looked for among all the command's arguments.
func wordsPrice(limit int64, args []ref.Val) int64 {
	var bytes int
	if target, ok := args[0].(*record[facts.Command]); ok {
		for _, arg := range target.p.Args {
			bytes += usualOptions + len(arg)
		}
	}
	return textsWeight(limit, args[1]) * (1 + int64(bytes)/readBytesPerUnit) / 2
}

// locationPrice allows for each pattern, directory or domain being matched against the whole path or host.
func locationPrice(limit int64, args []ref.Val) int64 {
	var bytes int
	switch target := args[0].(type) {
	case *record[facts.File]:
		bytes = len(target.p.Path)
	case *record[facts.URL]:
		bytes = len(target.p.Host)
	}
	return textsWeight(limit, args[1]) * (1 + int64(bytes)/shortText)
}

func timePrice(limit int64, args []ref.Val) int64 {
	return int64(len(args)-1)*timeZoneCost + copyPrice(limit, args)
}
