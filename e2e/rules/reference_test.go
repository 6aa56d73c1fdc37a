package rules

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/packcook/packcook/internal/codec/protofields"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

var update = flag.Bool("update", false, "write docs/rules.md from the docstrings")

// A message is one of Bazel's stardoc_output.proto. Field 1 of each is its name, and 2 its docstring.
type message []byte

func (m message) all(number protowire.Number) (found []message) {
	Check(protofields.Each(m, func(field protowire.Number, value uint64, content []byte) error {
		if field == number {
			found = append(found, append(content[:len(content):len(content)], strings.Repeat("+", int(min(value, 1)))...))
		}
		return nil
	}))
	return found
}

func (m message) text(number protowire.Number) string { return string(append(m.all(number), nil)[0]) }

// section describes an item and its members. The numbers are those of the fields that hold a member's default and say that it is required.
func section(t *testing.T, title, doc, heading string, members []message, defaults, required protowire.Number) string {
	text := fmt.Sprintf("\n## `%s`\n\n%s\n\n| %s | Meaning |\n|---|---|\n", title, strings.TrimSpace(doc), heading)
	for _, member := range members {
		meaning := strings.Join(strings.Fields(member.text(2)), " ")
		if member.text(1) == "name" {
			continue
		} else if meaning == "" || doc == "" {
			t.Errorf("%s or its %s has no docstring", title, member.text(1))
		}
		if value := member.text(defaults); member.text(required) != "" {
			meaning += " Required."
		} else if len(value) > len(`""`) && value != "None" && value != "False" {
			meaning += " The default is `" + value + "`."
		}
		text += fmt.Sprintf("| `%s` | %s |\n", member.text(1), meaning)
	}
	return text
}

func (w *workspace) testReference(t *testing.T) {
	w.build(t, append(compiled(), "//docs:all")...)
	page := "# Rules\n\nThis page is made from the docstrings. [Bazel](bazel.md) tells how to use the rules.\n"
	for _, file := range []string{"defs", "extensions", "repositories"} {
		module := message(w.text("bazel-bin/docs/" + file + ".binaryproto"))
		page += fmt.Sprintf("\n---\n\n`@rules_pack//rules:%s.bzl`: %s\n", file, module.text(5))
		for _, rule := range module.all(1) {
			page += section(t, rule.text(1), rule.text(2), "Attribute", rule.all(3), 6, 4)
		}
		for _, function := range module.all(3) {
			page += section(t, function.text(1), function.text(3), "Attribute", function.all(2), 3, 4)
		}
		for _, provider := range module.all(2) {
			page += section(t, provider.text(1), provider.text(2), "Field", provider.all(3), 99, 99)
		}
		for _, extension := range module.all(7) {
			for _, tag := range extension.all(3) {
				page += section(t, extension.text(1)+"."+tag.text(1), extension.text(2), "Attribute", tag.all(3), 6, 4)
			}
		}
	}
	name := filepath.Join(Checkout(), "docs/rules.md")
	if *update {
		Check(os.WriteFile(name, []byte(page), 0o666))
	} else if written, _ := os.ReadFile(name); string(written) != page {
		t.Error("docs/rules.md is stale; run: go test ./e2e/rules -run FromSource/reference -update")
	}
}
