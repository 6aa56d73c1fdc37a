package sidecar_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// An export is a model before and after, each as the words that model takes.
type export struct {
	before, after string
	// from has, for each mesh after, the one before whose GUID it has, or -1. It is nil if nothing can tell.
	from []int
}

func (e export) expect(t *testing.T, p *project) {
	before := p.guids("m.glb", "mesh")
	scene := p.guids("m.glb", "scene")
	p.write(Files{"m.glb": model(strings.Fields(e.after)...)})
	if e.from == nil {
		p.cannotTell("--by-position")
		return
	}
	_, warnings := p.imports()
	var from []int
	for _, guid := range p.guids("m.glb", "mesh") {
		from = append(from, slices.Index(before, guid))
	}
	if !slices.Equal(from, e.from) || !slices.Equal(scene, p.guids("m.glb", "scene")) {
		t.Errorf("the GUIDs came from %v, and not from %v", from, e.from)
	}
	for i, guid := range before {
		if strings.Contains(warnings.Text(), guid) == slices.Contains(from, i) {
			t.Errorf("the warnings are wrong about mesh %d:\n%s", i, warnings.Text())
		}
	}
	p.builds()
}

func (e export) project(t *testing.T) *project {
	return imported(t, Files{"m.glb": model(strings.Fields(e.before)...)})
}

func TestGUIDsFollowTheirObjects(t *testing.T) {
	t.Parallel()
	for name, e := range map[string]export{
		"edited":                      {before: "A=a B=b", after: "A=x B=y", from: []int{0, 1}},
		"reordered and edited":        {before: "A=a B=b C=c", after: "C=x A=y B=b", from: []int{2, 0, 1}},
		"one put in front":            {before: "A=a B=b", after: "N=n A=a B=b", from: []int{-1, 0, 1}},
		"renamed":                     {before: "A=a B=b", after: "A=a Z=b", from: []int{0, 1}},
		"all renamed and reordered":   {before: "A=a B=b", after: "Y=b Z=a", from: []int{1, 0}},
		"another in the same place":   {before: "A=a B=b", after: "A=a Z=z", from: []int{0, -1}},
		"names swapped":               {before: "A=a B=b", after: "B=a A=b", from: []int{0, 1}},
		"a name passed on":            {before: "A=a B=b", after: "B=a C=b", from: []int{0, 1}},
		"renamed over a deleted one":  {before: "A=a B=b", after: "B=a", from: []int{0}},
		"a backup made, then edited":  {before: "A=a", after: "Old=a A=x", from: []int{-1, 0}},
		"edited to equal another":     {before: "A=a B=b", after: "A=b B=x", from: []int{0, 1}},
		"duplicated":                  {before: "A=a", after: "Twin=a A=a", from: []int{-1, 0}},
		"equal ones renamed in place": {before: "A=a B=a", after: "Y=a Z=a", from: []int{0, 1}},
		"equal ones renamed, moved":   {before: "A=a B=a", after: "N=n M=m Y=a Z=a"},

		"namesakes change places":         {before: "C=a C=b", after: "C=b C=a", from: []int{1, 0}},
		"the same, and one is edited":     {before: "C=a C=b", after: "C=x C=a", from: []int{1, 0}},
		"unnamed ones change places":      {before: "=a =b =c", after: "=c =a =b", from: []int{2, 0, 1}},
		"namesakes edited":                {before: "C=a C=b", after: "C=x C=y", from: []int{0, 1}},
		"the first namesake goes":         {before: "C=a C=b", after: "C=b", from: []int{1}},
		"a namesake comes first":          {before: "C=a", after: "C=n C=a", from: []int{-1, 0}},
		"one renamed, the other edited":   {before: "C=a C=b", after: "Box=a C=x", from: []int{0, 1}},
		"told apart by their nodes":       {before: "=a/Left =b/Right", after: "=x/Right =y/Left", from: []int{1, 0}},
		"one goes, told by its node":      {before: "C=a/One C=b/Two", after: "C=x/Two", from: []int{1}},
		"keys that look alike":            {before: "A=a A=b A#2=c", after: "A#2=z A=x A=y", from: []int{2, 0, 1}},
		"one goes, the other is edited":   {before: "C=a C=b", after: "C=x"},
		"one comes, the other is edited":  {before: "C=a", after: "C=x C=y"},
		"a longer name is not a namesake": {before: "Cube=a", after: "Cube.001=x Cube=y", from: []int{-1, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := e.project(t)
			p.forget()
			e.expect(t, p)
		})
	}
}

func TestASidecarWithNoSignatures(t *testing.T) {
	t.Parallel()
	for name, e := range map[string]export{
		"reordered":                {before: "A=a B=b", after: "B=b A=a", from: []int{1, 0}},
		"one added":                {before: "A=a", after: "N=n A=a", from: []int{-1, 0}},
		"one removed":              {before: "A=a B=b", after: "B=b", from: []int{1}},
		"the only one had no name": {before: "=a", after: "Box=a", from: []int{0}},
		"renamed, or replaced":     {before: "A=a B=b", after: "A=a Z=b"},
		"one of two unnamed stays": {before: "=a =b", after: "=b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := e.project(t)
			p.unsign("m.glb")
			e.expect(t, p)
		})
	}
	t.Run("an import leaves it alone, and still learns its content", func(t *testing.T) {
		e := export{before: "A=a B=b", after: "Z=b A=a", from: []int{1, 0}}
		p := e.project(t)
		p.unsign("m.glb")
		before := p.files()
		p.imports()
		Same(t, "the project", p.files(), before)
		e.expect(t, p)
	})
}

func TestByPositionSettlesWhatContentCannot(t *testing.T) {
	t.Parallel()
	e := export{before: "A=a C=b C=c", after: "Z=x C=y", from: []int{0, 1}}
	p := e.project(t)
	p.ByPosition = true
	e.expect(t, p)
}

func TestAnObjectIsEditedAndLaterRenamed(t *testing.T) {
	t.Parallel()
	p := imported(t, Files{"m.glb": model("A=a", "C=b", "C=c")})
	written := p.text("m.glb.meta.json")
	p.write(Files{"m.glb": model("A=x", "C=y", "C=z")})
	p.isUpToDate()
	p.imports()
	if p.text("m.glb.meta.json") != written {
		t.Error("an edit of the art changed its sidecar")
	}
	export{after: "Z=x C=z C=y", from: []int{0, 2, 1}}.expect(t, p)
}

// Another machine sees only the first export and the last, between which the two seem to have changed places.
func TestEditsNeverLookLikeASwapToAnotherMachine(t *testing.T) {
	t.Parallel()
	p := imported(t, Files{"m.glb": model("C=a", "C=b")})
	for _, after := range []string{"C=x C=b", "C=x C=a", "C=b C=a"} {
		export{after: after, from: []int{0, 1}}.expect(t, p)
	}
}

func TestOverridesAndTypedNamesStayWithTheirObjects(t *testing.T) {
	t.Parallel()
	p := imported(t, Files{"m.glb": model("A=a", "B=b")})
	p.edit("m.glb", func(members Object) {
		members["sourceOverrides"] = Object{"mesh:A": Object{"of": "a"}, "mesh:B": Object{"of": "b"}}
		At(members, "subAssets", 0).(Object)["name"] = "Hero"
	})
	p.write(Files{"m.glb": model("B=a", "A=b")})
	p.imports()
	want := Object{
		"sourceOverrides": Object{"mesh:B": Object{"of": "a"}, "mesh:A": Object{"of": "b"}},
		"subAssets":       []Object{{"name": "Hero"}, {"name": "A"}, {"kind": "scene"}},
	}
	if !Near(p.members("m.glb"), want, 0) {
		t.Errorf("the sidecar is\n%s", p.text("m.glb.meta.json"))
	}
}
