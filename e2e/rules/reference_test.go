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

// all returns the content of each field with a number. A flag that is set has the content "true".
func (m message) all(number protowire.Number) (found []message) {
	Check(protofields.Each(m, func(field protowire.Number, value uint64, content []byte) error {
		if content == nil && value != 0 {
			content = []byte("true")
		}
		if field == number {
			found = append(found, content)
		}
		return nil
	}))
	return found
}

// text returns the first field with a number, or "".
func (m message) text(number protowire.Number) string { return string(append(m.all(number), nil)[0]) }

// A memberForm says how the members of an item are headed, and which of their fields hold a default and a flag for
// being required. A provider's fields have neither.
type memberForm struct {
	heading            string
	defaults, required protowire.Number
}

var (
	attributeForm = memberForm{heading: "Attribute", defaults: 6, required: 4}
	parameterForm = memberForm{heading: "Attribute", defaults: 3, required: 4}
	fieldForm     = memberForm{heading: "Field"}
)

// section describes an item and its members.
func section(t *testing.T, title, doc string, members []message, form memberForm) string {
	text := fmt.Sprintf("\n## `%s`\n\n%s\n\n| %s | Meaning |\n|---|---|\n", title, strings.TrimSpace(doc), form.heading)
	for _, member := range members {
		name := member.text(1)
		if name == "name" {
			continue
		}
		meaning := strings.Join(strings.Fields(member.text(2)), " ")
		if meaning == "" || doc == "" {
			t.Errorf("%s or its %s has no docstring", title, name)
		}
		value := member.text(form.defaults)
		if member.text(form.required) != "" {
			meaning += " Required."
		} else if len(value) > len(`""`) && value != "None" && value != "False" {
			meaning += " The default is `" + value + "`."
		}
		text += fmt.Sprintf("| `%s` | %s |\n", name, meaning)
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
			page += section(t, rule.text(1), rule.text(2), rule.all(3), attributeForm)
		}
		for _, function := range module.all(3) {
			page += section(t, function.text(1), function.text(3), function.all(2), parameterForm)
		}
		for _, provider := range module.all(2) {
			page += section(t, provider.text(1), provider.text(2), provider.all(3), fieldForm)
		}
		for _, extension := range module.all(7) {
			for _, tag := range extension.all(3) {
				page += section(t, extension.text(1)+"."+tag.text(1), extension.text(2), tag.all(3), attributeForm)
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
