package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// splitWords divides text at blanks, minding quotes and backslashes, as xargs and env -S do.
func splitWords(text string) []string {
	var s splitter
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			s.write(text[i : i+1])
		case c == '\'' || c == '"':
			quote, s.open = c, true
		case c == '\\' && i+1 < len(text):
			i++
			s.write(text[i : i+1])
		case c == ' ' || c == '\t' || c == '\n' || c == 0:
			s.end()
		default:
			s.write(text[i : i+1])
		}
	}
	s.end()
	return s.fields
}

// inputItems returns the lines of input, or one hole if they cannot be known.
func inputItems(input stream, separators string) []string {
	if !input.present || input.opaque {
		return []string{outputHole(input.producers)}
	}
	return strings.FieldsFunc(input.text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// replace returns argv with each placeholder replaced by item.
func (a *Analyzer) replace(argv []string, placeholder, item string) []string {
	replaced := make([]string, len(argv))
	for i, arg := range argv {
		if !a.spend(len(arg) + strings.Count(arg, placeholder)*len(item)) {
			return nil
		}
		replaced[i] = strings.ReplaceAll(arg, placeholder, item)
	}
	return replaced
}

func (a *Analyzer) xargs(c *Command, sc scope) {
	if len(c.operands) == 0 {
		return
	}
	defer a.restore(a.save())
	input := sc.stdin
	if c.Flag("arg-file") {
		input = a.fileContent(c.value("arg-file"), sc)
	}
	sc = sc.wrappedBy(c.Name)
	sc.stdin = stream{producers: input.producers}
	if !a.spendOnTokens(input.text) {
		return
	}
	list := inputItems(input, "\n\x00"+unescape(c.value("delimiter"), false))
	// Without the placeholder in the command, some versions append the items after all.
	placeholder := cmp.Or(c.value("I"), c.value("replace"), "{}")
	if (c.Flag("replace") || c.Flag("I")) && slices.ContainsFunc(c.operands, func(word string) bool { return strings.Contains(word, placeholder) }) {
		if len(list) == 0 {
			list = []string{""}
		}
		for _, item := range list {
			a.run(a.replace(c.operands, placeholder, item), sc)
		}
		return
	}
	if !c.Flag("null") && !c.Flag("delimiter") {
		list = splitWords(strings.Join(list, "\n"))
	}
	size, err := strconv.Atoi(c.value("max-args"))
	if err != nil || size < 1 || len(list) == 0 {
		a.run(slices.Concat(c.operands, list), sc)
		return
	}
	for batch := range slices.Chunk(list, size) {
		if a.err == nil {
			a.run(slices.Concat(c.operands, batch), sc)
		}
	}
}

// parallel handles GNU parallel, which builds shell text from a template and lists of arguments.
func (a *Analyzer) parallel(c *Command, sc scope) {
	if c.pretends || !a.spendOnTokens(sc.stdin.text) {
		return
	}
	isSeparator := func(word string) bool { return strings.HasPrefix(word, ":::") }
	template, list := c.operands, inputItems(sc.stdin, "\n\x00")
	if i := slices.IndexFunc(template, isSeparator); i >= 0 {
		fromFiles := slices.ContainsFunc(template, func(word string) bool { return strings.HasPrefix(word, "::::") })
		template, list = template[:i], slices.DeleteFunc(slices.Clone(template[i:]), isSeparator)
		if fromFiles {
			list = append(list, outputHole(nil))
		}
	} else if c.DryRun {
		return
	}
	sc = sc.wrappedBy(c.Name)
	sc.stdin = stream{producers: sc.stdin.producers}
	for _, item := range list {
		if a.err != nil {
			return
		}
		if len(template) == 0 {
			a.subprocess(item, nil, sc)
			continue
		}
		argv := a.replace(template, cmp.Or(c.value("I"), "{}"), "{}")
		for _, placeholder := range [...]string{"{1}", "{2}", "{3}", "{.}", "{/}", "{//}", "{/.}"} {
			argv = a.replace(argv, placeholder, "{}")
		}
		if !slices.ContainsFunc(argv, func(word string) bool { return strings.Contains(word, "{}") }) {
			argv = append(argv, "{}")
		}
		// Its words are joined and parsed again unless it is told to quote them; scripts rely on either.
		if len(template) == 1 || !c.Flag("quote") && slices.ContainsFunc(argv, func(word string) bool { return hasWord("; | && || >", word) }) {
			a.subprocess(strings.Join(a.replace(argv, "{}", Quote(item)[1:]), " "), nil, sc)
			continue
		}
		saved := a.save()
		if argv = a.replace(argv, "{}", item); len(argv) > 0 && a.spendOnTokens(argv[0]) {
			a.run(append(splitWords(argv[0]), argv[1:]...), sc)
		}
		a.restore(saved)
	}
}
