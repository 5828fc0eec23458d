package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxBraces   = 1000 // in one word
	maxSequence = 1000 // a longer {1..n} is one unknown number
)

func (a *Analyzer) splitBraces(word *syntax.Word) []syntax.WordPart {
	count := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			count += strings.Count(lit.Value, "{")
		}
	}
	if count > maxBraces {
		a.fail(errBraces)
	}
	if count == 0 || !a.spend(count*count) {
		return word.Parts
	}
	copied := *word // the tree may be interpreted again
	syntax.SplitBraces(&copied)
	return copied.Parts
}

// braces expands each word that the brace expressions in parts spell.
func (a *Analyzer) braces(s *splitter, parts []syntax.WordPart, sc scope) {
	if !a.spend(wordWork * len(parts)) {
		return
	}
	for i, part := range parts {
		brace, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		choices := brace.Elems
		if brace.Sequence {
			choices = sequence(brace)
		}
		for _, choice := range choices {
			if a.err == nil {
				a.braces(s, slices.DeleteFunc(slices.Concat(parts[:i], choice.Parts, parts[i+1:]), isEmpty), sc)
			}
		}
		return
	}
	a.expand(s, extendNames(parts), bare, sc)
	s.end()
}

func isEmpty(part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	return ok && lit.Value == ""
}

// extendNames mends the variables that braces have cut short. They are expanded first, so $a{b,c} is $ab $ac.
func extendNames(parts []syntax.WordPart) []syntax.WordPart {
	for i := 0; i+1 < len(parts); i++ {
		p, _ := parts[i].(*syntax.ParamExp)
		next, _ := parts[i+1].(*syntax.Lit)
		if p == nil || next == nil || !p.Short || p.Param == nil || !syntax.ValidName(p.Param.Value) {
			continue
		}
		end := 0
		for end < len(next.Value) && isWordByte(next.Value[end]) {
			end++
		}
		if end == 0 {
			continue
		}
		mended := []syntax.WordPart{&syntax.ParamExp{Short: true, Param: &syntax.Lit{Value: p.Param.Value + next.Value[:end]}}}
		if end < len(next.Value) {
			mended = append(mended, &syntax.Lit{Value: next.Value[end:]})
		}
		parts = slices.Concat(parts[:i], mended, parts[i+2:])
		i--
	}
	return parts
}

func sequence(brace *syntax.BraceExp) []*syntax.Word {
	var words []*syntax.Word
	add := func(text string) {
		var part syntax.WordPart = &syntax.SglQuoted{Value: text}
		if plainName(text) {
			part = &syntax.Lit{Value: text}
		}
		words = append(words, &syntax.Word{Parts: []syntax.WordPart{part}})
	}
	first, last := brace.Elems[0].Lit(), brace.Elems[1].Lit()
	number := func(text string) int64 {
		n, _ := strconv.ParseInt(text, 10, 32) // out of range is the nearest limit
		return n
	}
	from, to, step, format := number(first), number(last), int64(1), "%d"
	if first[0] >= 'A' {
		from, to, format = int64(first[0]), int64(last[0]), "%c"
	}
	for _, end := range []string{first, last} {
		if digits := strings.TrimPrefix(end, "-"); len(digits) > 1 && digits[0] == '0' {
			format = "%0" + strconv.Itoa(max(len(first), len(last))) + "d"
		}
	}
	if len(brace.Elems) == 3 {
		n := number(brace.Elems[2].Lit())
		step = max(n, -n, 1)
	}
	if to < from {
		step = -step
	}
	count := (to - from) / step
	if count >= maxSequence || len(first) > 9 || len(last) > 9 {
		add(numberHole("_"))
		return words
	}
	for i := range count + 1 {
		add(fmt.Sprintf(format, from+i*step))
	}
	return words
}
