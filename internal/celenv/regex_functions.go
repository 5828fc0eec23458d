package celenv

import (
	"errors"
	"io"
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// extract returns the first match, or its group if the regex has one.
func extract(re *regexp.Regexp, text string) ref.Val {
	match := re.FindStringSubmatch(text)
	if match == nil || len(match) > 1 && match[1] == "" {
		return types.OptionalNone
	}
	return types.OptionalOf(types.String(match[len(match)-1]))
}

func extractAll(s *Scope, re regex, text string) ref.Val {
	var found []string
	for match := range re.everyMatch(s, text) {
		if from, to := match[len(match)-2], match[len(match)-1]; len(match) == 2 || from < to {
			found = append(found, text[from:to])
		}
	}
	return types.NewStringList(types.DefaultTypeAdapter, found)
}

// replace takes a replacement, in which \N is a group, and an optional count.
func replace(s *Scope, re regex, text string, args []ref.Val) ref.Val {
	replacement, ok := args[0].(types.String)
	count := types.IntNegOne
	if ok && len(args) > 1 {
		count, ok = args[1].(types.Int)
	}
	if !ok {
		return types.NewErr("no such overload: regex.replace")
	}
	s.spend(textCost(int64(len(replacement))))
	pieces, err := parseReplacement(string(replacement), re.NumSubexp())
	if err != nil {
		return types.WrapErr(err)
	}
	var out strings.Builder
	write := func(text string) {
		s.spend(textCost(int64(out.Len()+len(text))) - textCost(int64(out.Len())))
		out.WriteString(text)
	}
	done := 0
	for match := range re.everyMatch(s, text) {
		if count == 0 {
			break
		}
		s.spend(int64(len(pieces)))
		write(text[done:match[0]])
		for _, piece := range pieces {
			if write(piece.text); piece.group >= 0 && match[2*piece.group] >= 0 {
				write(text[match[2*piece.group]:match[2*piece.group+1]])
			}
		}
		if done = match[1]; count > 0 {
			count--
		}
	}
	write(text[done:])
	return types.String(out.String())
}

// A piece of a replacement is some text, and then a group unless that is negative.
type piece struct {
	text  string
	group int
}

func parseReplacement(replacement string, groups int) ([]piece, error) {
	var pieces []piece
	for replacement != "" {
		i := strings.IndexByte(replacement, '\\')
		if i < 0 {
			return append(pieces, piece{replacement, -1}), nil
		}
		switch rest := replacement[i+1:]; {
		case strings.HasPrefix(rest, `\`):
			pieces = append(pieces, piece{replacement[:i+1], -1})
		case rest != "" && rest[0] >= '0' && int(rest[0]-'0') <= min(groups, 9):
			pieces = append(pieces, piece{replacement[:i], int(rest[0] - '0')})
		default:
			return nil, errors.New(`in a replacement, \ must be followed by \ or the number of a group`)
		}
		replacement = replacement[i+2:]
	}
	return pieces, nil
}

// compileResumed compiles the regex for [regex.resumed].
func compileResumed(re *regexp.Regexp) (*regexp.Regexp, *Fault) {
	// The parser's own spelling can be put in a group, even if the author's ends inside \Q.
	parsed, err := syntax.Parse(re.String(), syntax.Perl)
	if err != nil {
		return nil, &Fault{Message: "invalid regex: " + err.Error()}
	}
	return CompileRegex("(?s:.)(" + parsed.String() + ")")
}

// everyMatch yields what [regexp.Regexp.FindAllStringSubmatchIndex] returns. One
// search can read far past its match, which makes finding all of them quadratic
// for a pattern such as a*b|a. So the text that is read again is charged as it is read.
func (re regex) everyMatch(s *Scope, text string) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		reader := &rereader{scope: s, text: text, passes: re.passes}
		for from, previousEnd := 0, -1; from <= len(text); {
			match := re.matchFrom(reader, from)
			if match == nil {
				return
			}
			s.spend(int64(len(match)))
			// An empty match just after another does not count.
			if (match[1] > match[0] || match[0] != previousEnd) && !yield(match) {
				return
			}
			if previousEnd = match[1]; match[1] > from {
				from = match[1]
			} else {
				_, width := utf8.DecodeRuneInString(text[from:])
				from += max(width, 1)
			}
		}
	}
}

// matchFrom returns the first match that starts at from or later.
func (re regex) matchFrom(reader *rereader, from int) []int {
	if from == 0 {
		return re.FindStringSubmatchIndex(reader.text)
	}
	prefix, _ := re.LiteralPrefix()
	skip := strings.Index(reader.text[from:], prefix)
	if skip < 0 {
		return nil
	}
	_, width := utf8.DecodeLastRuneInString(reader.text[:from+skip])
	start := from + skip - width
	reader.at = start
	match := re.resumed.FindReaderSubmatchIndex(reader)
	if match == nil {
		return nil
	}
	for i, offset := range match {
		if offset >= 0 {
			match[i] += start
		}
	}
	return match[2:]
}

// A rereader feeds a text to a regex, and charges for each character that it has fed before.
type rereader struct {
	scope        *Scope
	text         string
	at, furthest int
	passes       int64
}

func (r *rereader) ReadRune() (c rune, width int, err error) {
	if r.at == len(r.text) {
		return 0, 0, io.EOF
	}
	if r.at < r.furthest {
		r.scope.spend(r.passes)
	}
	c, width = utf8.DecodeRuneInString(r.text[r.at:])
	r.at += width
	r.furthest = max(r.furthest, r.at)
	return c, width, nil
}
