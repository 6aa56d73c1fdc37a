package cook_test

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// forEach makes one of a host's functions from what it says of one path.
func forEach[T any](answer func(string) T) func([]string) ([]T, error) {
	return func(paths []string) (answers []T, _ error) {
		for _, at := range paths {
			answers = append(answers, answer(at))
		}
		return answers, nil
	}
}

func TestAHostsScopeIsInEveryBodyAndInNoKey(t *testing.T) {
	files := starter()
	maps.Copy(files, houses(2)) // Their bodies are written by the link step.
	files["assets/cube.pack.json"] = Pack(Asset(900, "prop", Object{}, Cube))
	files["assets/reader.pack.ts"] = Reader(901, "const n = 1;", GUID(900))
	g := newGame(t, nil)
	g.add(files)
	g.build()
	unscoped := g.output()

	g.Host.Scope = "orbit"
	g.cooks(0)
	g.matchesCold()
	bodies := 0
	for name, text := range g.output() {
		if !strings.HasSuffix(name, ".pack.json") {
			continue
		}
		bodies++
		if !strings.Contains(text, `"scopeId":"orbit"`) || path.Base(name) != SHA256(text)[:32]+".pack.json" {
			t.Errorf("%s is %s", name, text)
		}
	}
	if bodies == 0 {
		t.Error("there is no body")
	}
	g.write(Files{"assets/s.wav": Sound("another")})
	if cause := g.cooks(1).Cooked[0].Cause; cause != "s.wav changed" {
		t.Errorf("the last build is not remembered: %s", cause)
	}
	g.write(Files{"assets/s.wav": files["assets/s.wav"]})

	g.Host.Scope = ""
	g.cooks(0)
	Same(t, "without the scope again", g.output(), unscoped)
}

func TestAHostFiltersAndNamesTheSources(t *testing.T) {
	g := newGame(t, Files{
		"assets/a.pack.json":              Pack(Asset(1, "prop", Object{})),
		"assets/b.pack.json":              "{",
		"assets/shaders/deep/c.pack.json": "{",
		"assets/shaders/loose.png":        PNG(8, 1),
	})
	ignored := []string{"assets", "assets/shaders", "assets/b.pack.json"} // A root is never left out.
	g.Host.Ignores = forEach(func(at string) bool { return slices.Contains(ignored, at) })
	if result := g.cooks(1); len(result.Diagnostics) > 0 {
		t.Errorf("it reports %s", result.Diagnostics.Text())
	}

	g.Host.SourcePaths = forEach(func(at string) string { return "@library/" + at })
	g.cooks(0)
	if row := Load(t, g.Out)[GUID(1)].Row; At(row, "publication", "sourcePath") != "@library/assets/a.pack.json" {
		t.Errorf("the row is %s", JSON(row))
	}

	g.Host.Ignores = func([]string) ([]bool, error) { return nil, errors.New("it threw") }
	g.fails("it threw")
}
