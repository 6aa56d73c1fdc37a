package sidecar_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestACopyGetsGUIDsOfItsOwn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		to     string
		before func(*project)
	}{
		"under another name":              {to: "kit/a-copy.png", before: (*project).forget},
		"in a folder that sorts first":    {to: "a/coin.png", before: func(*project) {}},
		"in a folder that sorts last":     {to: "z/coin.png", before: func(*project) {}},
		"where only a build has been run": {to: "a/coin.png", before: func(p *project) { p.builds(); p.forget() }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := imported(t, Files{"kit/coin.png": PNG(2, 1)})
			p.edit("kit/coin.png", func(members Object) {
				members["packageId"] = GUID(7)
				members["importSettings"].(Object)["mine"] = true
			})
			original := p.text("kit/coin.png.meta.json")
			c.before(p)
			p.copyWithSidecar("kit/coin.png", c.to)
			p.imports()
			copied := p.text(c.to + ".meta.json")
			if p.text("kit/coin.png.meta.json") != original || p.texture(c.to) == p.texture("kit/coin.png") {
				t.Errorf("the original is\n%s\nand the copy\n%s", p.text("kit/coin.png.meta.json"), copied)
			}
			expectMentions(t, copied, `"mine": true`, `"source": "`+c.to[strings.Index(c.to, "/")+1:])
			p.builds()
		})
	}
}

func TestTheSidecarOfAnotherModelIsCopiedForItsSettings(t *testing.T) {
	t.Parallel()
	p := imported(t, Files{"m.glb": model("A=a", "=b", "=c")})
	original := p.text("m.glb.meta.json")
	p.copyWithSidecar("m.glb", "n.glb")
	p.write(Files{"n.glb": model("=x")})
	_, warnings := p.imports()
	isShared := func(guid string) bool { return strings.Contains(original, guid) }
	if slices.ContainsFunc(p.guids("n.glb", "mesh"), isShared) || len(warnings) > 0 {
		t.Errorf("the copy is\n%s%s", p.text("n.glb.meta.json"), warnings.Text())
	}
	p.builds()
}

func TestTheCopyOfAPluginsSidecarGetsNewGUIDsToo(t *testing.T) {
	t.Parallel()
	p := imported(t, Files{"a.level": "", "a.level.meta.json": Sidecar(1, "level", "map", Object{"source": "a.level"})})
	p.copyWithSidecar("a.level", "b.level")
	p.imports()
	if p.guids("a.level", "map")[0] != GUID(1) || p.guids("b.level", "map")[0] == GUID(1) {
		t.Errorf("the copy is\n%s", p.text("b.level.meta.json"))
	}
}

func TestTwoSidecarsOfWhichEitherMayBeTheCopy(t *testing.T) {
	t.Parallel()
	p := imported(t, Files{"a/coin.png": PNG(2, 1)})
	guid := p.texture("a/coin.png")
	p.copyWithSidecar("a/coin.png", "b/coin.png")
	p.forget()
	p.cannotTell("a/coin.png.meta.json", "b/coin.png.meta.json")

	p.edit("b/coin.png", func(members Object) { members["subAssets"] = []Object{} }) // as the hint says
	p.imports()
	if p.texture("a/coin.png") != guid || p.texture("b/coin.png") == guid {
		t.Error("the copy took the GUID")
	}
}

func TestACopyWhoseOriginalHasLostItsSource(t *testing.T) {
	t.Parallel()
	p := imported(t, Files{"a.png": PNG(2, 1)})
	guid := p.texture("a.png")
	p.copyWithSidecar("a.png", "b.png")
	p.move("a.png", "c.png")
	p.cannotTell("a.png.meta.json", "b.png.meta.json")

	p.edit("b.png", func(members Object) { members["subAssets"] = []Object{} })
	p.imports()
	if p.texture("c.png") != guid || p.texture("b.png") == guid {
		t.Error("the copy took the GUID")
	}
}
