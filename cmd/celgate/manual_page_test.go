package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// A page is what the tests need of one Markdown file.
type page struct {
	path    string
	blocks  []block
	spans   []string // inline code
	links   []string
	anchors map[string]bool
}

// A block is a fenced example.
type block struct {
	language, text string
	line           int
	file           string // the name in its first line's comment, if any
	untested       bool   // a comment before it says "untested: REASON"
}

var (
	fileComment   = regexp.MustCompile(`^(?:#|//) ([\w./-]+\.\w+)\n`)
	untestedMark  = regexp.MustCompile(`^\s*<!-- untested: \S`)
	notInAnAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// readPages reads the Markdown files that match the patterns, which start at the top of the checkout.
func readPages(t *testing.T, patterns ...string) (pages []page) {
	t.Helper()
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join("../..", pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, path := range paths {
			pages = append(pages, readPage(t, path))
		}
	}
	return pages
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p := page{path: path, anchors: map[string]bool{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	var visit func(ast.Node)
	visit = func(n ast.Node) {
		switch n := n.(type) {
		case *ast.FencedCodeBlock:
			if n.Info != nil {
				p.blocks = append(p.blocks, newBlock(n, source))
			}
		case *ast.CodeSpan:
			p.spans = append(p.spans, plainText(n, source))
		case *ast.Link:
			p.links = append(p.links, string(n.Destination))
		case *ast.Image:
			p.links = append(p.links, string(n.Destination))
		case *ast.Heading:
			p.addAnchor(plainText(n, source))
		}
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			visit(child)
		}
	}
	visit(document)
	return p
}

func newBlock(n *ast.FencedCodeBlock, source []byte) block {
	b := block{
		language: string(n.Language(source)),
		text:     string(n.Lines().Value(source)),
		line:     1 + bytes.Count(source[:n.Info.Segment.Start], []byte("\n")),
	}
	if name := fileComment.FindStringSubmatch(b.text); name != nil {
		b.file = name[1]
		if b.language == "json" {
			b.text = strings.TrimPrefix(b.text, name[0])
		}
	}
	if before, ok := n.PreviousSibling().(*ast.HTMLBlock); ok {
		b.untested = untestedMark.Match(before.Lines().Value(source))
	}
	return b
}

func plainText(n ast.Node, source []byte) string {
	if t, ok := n.(*ast.Text); ok {
		return strings.ReplaceAll(string(t.Value(source)), "\n", " ")
	}
	var s strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		s.WriteString(plainText(child, source))
	}
	return s.String()
}

// addAnchor names a heading as GitHub does, which numbers repeated names.
func (p *page) addAnchor(heading string) {
	name := strings.ReplaceAll(notInAnAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := name
	for i := 1; p.anchors[anchor]; i++ {
		anchor = fmt.Sprintf("%s-%d", name, i)
	}
	p.anchors[anchor] = true
}
