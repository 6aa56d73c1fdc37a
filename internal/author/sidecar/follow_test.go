package sidecar_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestSidecarsFollowTheirFiles(t *testing.T) {
	t.Parallel()
	// Each case moves the image at each key to its value, all at once, and leaves the sidecars where they are.
	for name, moves := range map[string]map[string]string{
		"renamed":                    {"a.png": "z.png"},
		"in letter case":             {"a.png": "A.PNG"},
		"moved and renamed":          {"a.png": "new/z.png", "b.png": "new/a.png"},
		"swapped":                    {"a.png": "b.png", "b.png": "a.png"},
		"round a ring":               {"a.png": "b.png", "b.png": "c.png", "c.png": "a.png"},
		"up a series":                {"a.png": "b.png", "b.png": "c.png", "c.png": "d.png"},
		"down a series":              {"b.png": "a.png", "c.png": "b.png", "a.png": "0.png"},
		"equal files, told by names": {"twin1.png": "new/twin1.png", "twin2.png": "new/twin2.png"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			art := Files{
				"a.png": PNG(2, 1), "b.png": PNG(2, 2), "c.png": PNG(2, 3),
				"twin1.png": PNG(2, 4), "twin2.png": PNG(2, 4),
			}
			p := imported(t, art)
			p.forget()
			want := map[string]Object{}
			for from, to := range moves {
				p.edit(from, func(members Object) { members["importSettings"].(Object)["mine"] = from })
				want[to] = p.members(from)
				want[to]["source"] = filepath.Base(to)
				p.remove(from)
			}
			for from, to := range moves {
				p.write(Files{to: art[from]})
			}
			changes, _ := p.imports()
			for _, change := range changes {
				from := strings.TrimSuffix(strings.TrimPrefix(change.MovedFrom, "assets/"), pack.SuffixSidecar)
				if to := strings.TrimPrefix(change.Source, "assets/"); (want[to] != nil) != (moves[from] == to) {
					t.Errorf("it reported %+v", change)
				}
			}
			for to, members := range want {
				if JSON(p.members(to)) != JSON(members) {
					t.Errorf("%s has\n%s\nand not\n%s", to, JSON(p.members(to)), JSON(members))
				}
			}
			if len(p.files()) != 2*len(art) {
				t.Errorf("there are %d files", len(p.files()))
			}
			p.builds()
		})
	}
}

func TestAChangeOfLetterCaseNeedsNoContent(t *testing.T) {
	t.Parallel()
	for _, renamed := range [][]string{{"hero.png"}, {"hero.png", "hero.png.meta.json"}} {
		p := imported(t, Files{"hero.png": PNG(2, 1)})
		guid := p.texture("hero.png")
		p.unsign("hero.png")
		for _, name := range renamed {
			p.move(name, "H"+name[1:])
		}
		p.write(Files{"Hero.png": PNG(2, 2)})
		p.imports()
		if p.texture("Hero.png") != guid || len(p.files()) != 2 {
			t.Errorf("%v: the sidecar is\n%s", renamed, p.text("Hero.png.meta.json"))
		}
	}
}

// On a disk that ignores case, the new sidecar would replace the broken one.
func TestNoSidecarTakesTheNameOfAnotherInAnyCase(t *testing.T) {
	t.Parallel()
	newProject(t, Files{"Hero.png": PNG(2, 1), "hero.png.meta.json": "<<<<<<< HEAD\n"}).cannotTell("Hero.png")
}

func TestAPairIsRenamedAndItsOldNameIsTaken(t *testing.T) {
	t.Parallel()
	movePair := func(p *project, from, to string) {
		p.move(from, to)
		p.move(from+pack.SuffixSidecar, to+pack.SuffixSidecar)
	}
	t.Run("by a new file", func(t *testing.T) {
		p := imported(t, Files{"a.png": PNG(2, 1)})
		guid := p.texture("a.png")
		movePair(p, "a.png", "b.png")
		p.write(Files{"a.png": PNG(2, 2)})
		p.imports()
		if p.texture("b.png") != guid || p.members("b.png")["source"] != "b.png" || p.texture("a.png") == guid {
			t.Errorf("the sidecar is\n%s", p.text("b.png.meta.json"))
		}
	})
	t.Run("by another pair", func(t *testing.T) {
		p := imported(t, Files{"a.png": PNG(2, 1), "b.png": PNG(2, 2)})
		guid := p.texture("a.png")
		p.forget()
		movePair(p, "b.png", "c.png")
		movePair(p, "a.png", "b.png")
		p.imports()
		if p.texture("b.png") != guid || p.members("c.png")["source"] != "c.png" {
			t.Errorf("the sidecar is\n%s", p.text("c.png.meta.json"))
		}
	})
	t.Run("but a sidecar that was pointed at another file stays so", func(t *testing.T) {
		p := imported(t, Files{"a.png": PNG(2, 1)})
		p.write(Files{"b.png": PNG(2, 2)})
		p.edit("a.png", func(members Object) { members["source"] = "b.png" })
		before := p.files()
		_, warnings := p.imports()
		expectMentions(t, warnings.Text(), "named after a.png, but describes assets/b.png")
		Same(t, "the project", p.files(), before)
	})
}

func TestAFileIsEditedAndLaterMoved(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		between func(*project)
		to      string
		follows bool
	}{
		"imported between":     {between: func(p *project) { p.imports() }, to: "new/box.png", follows: true},
		"built between":        {between: (*project).builds, to: "new/box.png", follows: true},
		"never seen as edited": {between: (*project).isUpToDate, to: "new/crate.png"},
		"in another format":    {between: (*project).isUpToDate, to: "crate.jpg"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := imported(t, Files{"crate.png": PNG(2, 1)})
			guid := p.texture("crate.png")
			written := p.text("crate.png.meta.json")
			p.write(Files{"crate.png": PNG(2, 2)})
			c.between(p)
			if p.text("crate.png.meta.json") != written {
				t.Error("an edit of the art changed its sidecar")
			}
			p.move("crate.png", c.to)
			if !c.follows {
				p.cannotTell(c.to + pack.SuffixSidecar)
				p.move("crate.png.meta.json", c.to+pack.SuffixSidecar) // as the hint says
			}
			p.imports()
			if p.texture(c.to) != guid {
				t.Error("it has a new GUID")
			}
		})
	}
}

func TestAModelIsKnownByItsObjects(t *testing.T) {
	t.Parallel()
	for to, meshes := range map[string][]string{
		"new/m.glb":   {"A=a", "B=b", "C=x"},
		"renamed.glb": {"Z=c", "A=a", "B=b"},
	} {
		p := imported(t, Files{"m.glb": model("A=a", "B=b", "C=c")})
		before := p.guids("m.glb", "mesh")
		p.remove("m.glb")
		p.write(Files{to: model(meshes...)})
		p.imports()
		if after := p.guids(to, "mesh"); !slices.Equal(slices.Sorted(slices.Values(after)), before) {
			t.Errorf("%s has %v, and had %v", to, after, before)
		}
	}
}

func TestAGUIDPassesToNoOtherFile(t *testing.T) {
	t.Parallel()
	t.Run("a backup that is made before an edit", func(t *testing.T) {
		p := imported(t, Files{"a.png": PNG(2, 1)})
		guid := p.texture("a.png")
		p.write(Files{"a-old.png": PNG(2, 1), "a.png": PNG(2, 2)})
		p.imports()
		if p.texture("a.png") != guid || p.texture("a-old.png") == guid {
			t.Error("the backup took the GUID")
		}
	})
	t.Run("one deleted and another added", func(t *testing.T) {
		p := imported(t, Files{"a.png": PNG(2, 1)})
		guid := p.texture("a.png")
		p.remove("a.png")
		p.write(Files{"b.png": PNG(2, 2)})
		_, diagnostics := p.run()
		expectMentions(t, diagnostics.Text(), "a.png.meta.json", string(diag.OrphanMeta))
		if p.texture("a.png") != guid || p.texture("b.png") == guid {
			t.Error("the new file took the GUID")
		}
	})
	t.Run("two files have its content", func(t *testing.T) {
		p := imported(t, Files{"a.png": PNG(2, 1)})
		guid := p.texture("a.png")
		p.remove("a.png")
		p.write(Files{"x.png": PNG(2, 1), "y.png": PNG(2, 1)})
		p.cannotTell("x.png", "y.png")
		p.run("y.png") // naming one settles it
		p.imports()
		if p.texture("y.png") != guid {
			t.Error("the named file has a new GUID")
		}
	})
	t.Run("two sidecars claim one file", func(t *testing.T) {
		p := imported(t, Files{"a.png": PNG(2, 1), "b.png": PNG(2, 1)})
		p.remove("a.png")
		p.move("b.png", "z.png")
		p.cannotTell("a.png.meta.json", "b.png.meta.json")
	})
	t.Run("nothing is known of its content", func(t *testing.T) {
		p := imported(t, Files{"a.png": PNG(2, 1)})
		p.unsign("a.png")
		p.move("a.png", "z.png")
		p.cannotTell("z.png")
	})
}

func TestASidecarWithANameOfItsOwnStaysWhereItIs(t *testing.T) {
	t.Parallel()
	p := imported(t, Files{"raw/a.png": PNG(2, 1)})
	p.edit("raw/a.png", func(members Object) { members["source"] = "../raw/a.png" })
	p.move("raw/a.png.meta.json", "meta/icon.meta.json")
	p.move("raw/a.png", "art/b.png")
	p.imports()
	if len(p.files()) != 2 || p.members("meta/icon")["source"] != "../art/b.png" {
		t.Errorf("the sidecar is\n%s", p.text("meta/icon.meta.json"))
	}
}

// Whichever change of the disk fails, the GUIDs are all still there, and only what was written is reported.
func TestAFailedMoveLosesNothing(t *testing.T) {
	for _, fault := range Faults {
		for n, hit := 0, true; hit; n++ {
			p := imported(t, Files{"a.png": PNG(2, 1), "b.png": PNG(2, 2), "c.png": PNG(2, 3)})
			want := map[string]string{"b.png": p.texture("a.png"), "a.png": p.texture("b.png"), "d.png": p.texture("c.png")}
			p.write(Files{"a.png": PNG(2, 2), "b.png": PNG(2, 1)})
			p.move("c.png", "d.png")
			var changes []sidecar.Change
			hit = Inject(p.assets, fault, n, nil, func() { changes, _ = p.run() })
			for _, change := range changes {
				source := filepath.Base(change.Source)
				if p.texture(source) != want[source] || p.members(source)["source"] != source {
					t.Errorf("%v at %d: it reported %+v", fault, n, change)
				}
			}
			changes, _ = p.imports()
			for source, guid := range want {
				if p.texture(source) != guid {
					t.Fatalf("%v at %d: %s has another GUID after %+v", fault, n, source, changes)
				}
			}
		}
	}
}
