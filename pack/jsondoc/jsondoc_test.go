package jsondoc_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/packcook/packcook/pack/jsondoc"
)

func parse(t *testing.T, text string) jsondoc.Value {
	t.Helper()
	root, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestPositionsAndPaths(t *testing.T) {
	root := parse(t, "{\n  \"é\": [1, {\"b\\u0063\": true}], // note\n  \"z\": null,\n}")
	var items []jsondoc.Value
	for _, item := range root.Get("é").Items() {
		items = append(items, item)
	}
	// Out of order, since the locator moves from its last answer.
	for _, c := range []struct {
		value        jsondoc.Value
		path         string
		line, column int
	}{
		{root.Get("z"), "z", 3, 8},
		{items[1].Get("bc"), "é[1].bc", 2, 24},
		{items[0], "é[0]", 2, 9},
		{items[1].Get("absent").Get("deeper"), "é[1].absent", 2, 12},
		{root, "", 1, 1},
	} {
		at := c.value.Position()
		if c.value.Path() != c.path || at != (jsondoc.Position{Line: c.line, Column: c.column}) {
			t.Errorf("%s at %v, want %s at %d:%d", c.value.Path(), at, c.path, c.line, c.column)
		}
	}
}

func TestWritingKeepsOrderAndSpelling(t *testing.T) {
	root := parse(t, `{ "z": 1.0, "a": [ ], "10": { }, "s": "x y\"", "r": [1, 2] }`)
	root.Get("10").Add("k", "[]")
	root.Add("first", "true")
	root.Get("r").Replace("0")
	const want = `{"first":true,"z":1.0,"a":[],"10":{"k":[]},"s":"x y\"","r":0}`
	if got := root.JSON(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSyntaxErrorsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "1:1: an empty file",
		"{\n\"a\": 1,\n\"a\": 2}":           `3:1: the name "a" twice`,
		`{"a": [1,`:                         "1:10: the file ends",
		"{} {}":                             "1:4: more text",
		"{\n<<<<<<< HEAD\n\"a\":1\n=====\n": "2:1: an unresolved merge conflict",
		"{\"a\": \"\xe9\"}":                 "invalid UTF-8",
		strings.Repeat("[", 300) + strings.Repeat("]", 300): "1:257: nesting past the limit",
	} {
		_, err := jsondoc.Parse([]byte(text))
		if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); !ok || !strings.Contains(syntax.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a":[1,-2.5e3,{"b":"\\\"\u00e9"}],"c":null} `)
	f.Add(`[[],{},"",/* c */true,]`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := jsondoc.Parse([]byte(text))
		if err != nil {
			return
		}
		got := root.JSON()
		var compact bytes.Buffer
		isStrictJSON := json.Compact(&compact, []byte(text)) == nil
		if !json.Valid([]byte(got)) || isStrictJSON && got != compact.String() {
			t.Errorf("%q became %q", text, got)
		}
	})
}
