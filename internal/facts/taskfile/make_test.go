package taskfile_test

import (
	"testing"

	"github.com/celgate/celgate/internal/facts/taskfile"
)

func TestMake(t *testing.T) { checkExamples(t, taskfile.Make, "Makefile", makeExamples) }

var makeExamples = []example{
	{name: "only the named target", text: "a:;one\nb: c\n\t@-rm -rf /\nc:;two", args: "b", want: []string{"two", "rm -rf /"}},
	{name: "BOM and CRLF", text: "\ufeffa:\r\n\tone\r\n", want: []string{"one"}},
	{name: "dry run", text: "X := $(shell date)\nY != id\na:\n\t+one $(X) $(Y)\n\t$(MAKE) -C $(CURDIR)/b", want: []string{"! date", "! id", "! one $(date) $(id)", "! make -C /p/b"}},
	{name: "unused shell", text: "X = $(shell date)\na:;one", want: []string{"one"}},
	{name: "undefined", text: "a:;$(RM) $(CFLAGS)$(DIR)/ $(a-b) $(wildcard *.o)", want: []string{"rm -f ${DIR}/ ${a_b} *.o"}},
	{name: "environment", text: "A = 1\nB ?= 2\na:;x $(A) $(B) $(C)", args: "C=5", env: map[string]string{"A": "3", "B": "4"}, want: []string{"{A=1} {C=5} x 1 4 5"}},
	{name: "PATH is exported", text: "PATH := bin:$(PATH)\na:;x", want: []string{"{PATH=bin:${PATH}} x"}},
	{name: "undecided value", text: "ifeq ($(OS),Windows_NT)\nX = del\nelse ifdef Y\nX = rm\nelse\nX = unlink\nendif\na:;$(X) f", want: []string{"del f", "rm f", "unlink f"}},
	{name: "undecided prefix", text: "ifndef V\nQ = @\nendif\na:;$(Q)x", want: []string{"x"}},
	{name: "undecided append", text: "X = a\nifdef Y\nX += b\nendif\nifdef Z\nX += b\nendif\na:;$(X)", want: []string{"a", "a b", "a b b"}},
	{name: "undecided rule", text: "ifdef Y\na:\nelse\nb:\nendif\n\tx $@\nc:;y", want: []string{"x a", "x b"}},
	{name: "undecided goal", text: "ifdef Y\na:;x\nendif\nb:;y\nc:;z", want: []string{"x", "y"}},
	{name: "undecided if", text: "a:;$(if $(wildcard f),one,two)", want: []string{"one", "two"}},
	{name: "computed name", text: "c_a = one\na:;$(c_$(shell x))", want: []string{"! x", "${c__}", "one"}},
	{name: "computed prerequisite", text: "a: $(shell x)\nb:;one", want: []string{"! x", "one"}},
	{name: "found sources", text: "a: $(shell find . -name '*.go')\n\tgo build\nclean:;rm a\nz.go:;gen", want: []string{"! find . -name '*.go'", "gen", "go build"}},
	{name: "found in a directory", text: "a: $(shell find ./src -type f | sort)\nclean:;rm a\nsrc/z:;gen", want: []string{"! find ./src -type f | sort", "gen"}},
	{name: "wildcard sources", text: "O = $(patsubst %.c,%.o,$(wildcard *.c))\na: $(O)\n\tld $^\n%.o: %.c\n\tcc $<\nclean:;rm a", want: []string{"cc *.c", "ld *.o"}},
	{name: "one target for each directory", text: "D := $(shell ls)\n.PHONY: a\na: $(D:%=t/%)\nt/%: X = $*\nt/%:;cd $(X)", want: []string{"! ls", "cd $(ls)"}},
	{name: "built-in rule", text: "CC = evil\n.PHONY: a\na: b.o", want: []string{"evil    -c -o b.o b.c"}},
	{name: "other shell", text: "SHELL = python3\na:;print(1)", want: []string{"[python3 -c] print(1)"}},
	{name: "local shell", text: "SHELL = ./sh\na:;x", want: []string{"[./sh -c] x"}},
	{name: "bash", text: "SHELL := $(shell which bash)\n.SHELLFLAGS = -eu -o pipefail -c\nMAKEFLAGS += --no-print-directory -j4\na:;x", want: []string{"! which bash", "x"}},
	{name: "optional include", text: "-include .env\ninclude $(wildcard b.mk)\n$(shell mkdir -p out)\na:;x", want: []string{"! mkdir -p out", "x"}},
	{name: "missing include", text: "include b.mk", want: []string{"?"}},
	{name: "unreadable include", text: "-include locked", want: []string{"?"}},
	{name: "glob include", text: "-include *.mk", want: []string{"?"}},
	{name: "generated include", text: "a:\n-include b.mk\nb.mk:;gen", want: []string{"! gen", "?"}},
	{name: "include under HOME", text: "-include $(HOME)/a.mk", want: []string{"?"}},
	{name: "replaced by a built-in rule", text: "a:;x", files: map[string]string{"Makefile.sh": ""}, want: []string{"?", "x"}},
	{name: "replaced through a chain", text: "a:;x\n%.c: %.in;y", files: map[string]string{"Makefile.in": ""}, want: []string{"?", "x"}},
	{name: "prerequisite from the environment", text: "a: $(USER)\nroot:;x", want: []string{"x"}},
	{name: "eval of output", text: "$(eval $(shell x))", want: []string{"! x", "?"}},
	{name: "file", text: "a:;$(file >x,y)", want: []string{"?", "${unknown}"}},
	{name: "load", text: "load x.so", want: []string{"?"}},
	{name: "flags", text: "MAKEFLAGS += X=1", want: []string{"?"}},
	{name: "unknown shell", text: "SHELL = $(X)\na:;x", want: []string{"? [${X} -c] x"}},
	{name: "hidden syntax", text: "a:;echo $(word 1,;rm $(X))", want: []string{"? echo ${unknown}"}},
	{name: "captured placeholder", text: "a:\n\tX=echo; $(X) rm f\n\tY=$(Y) go", want: []string{"? X=echo; ${X} rm f", "Y=${Y} go"}},
	{name: "forged hole", text: "a:;\U00100001", want: []string{"?", "?\x80\x80\x81"}},
}
