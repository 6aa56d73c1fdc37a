package sidecar_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// A mesh is an object as its artist thinks of it. Its guid is "" until an import has given it one.
type mesh struct {
	name  string
	shape int
	guid  string
}

// An artist changes the models of a project, and knows all along which mesh is which.
type artist struct {
	*project
	random *rand.Rand
	models []*artwork
	count  int
}

type artwork struct {
	path   string
	meshes []mesh
}

func (a *artist) next() int {
	a.count++
	return a.count
}

// meshName is often one that others have too.
func (a *artist) meshName() string {
	return []string{"", "Cube", fmt.Sprint("Part", a.next())}[a.random.IntN(3)]
}

func (a *artist) newPath() string {
	return fmt.Sprintf("folder%d/model%d.glb", a.random.IntN(3), a.next())
}

func (a *artist) export(w *artwork) {
	m := NewModel()
	for i, part := range w.meshes {
		positions := m.Accessor("VEC3", []float32{0, 0, 0, 1, 0, 0, 0, float32(part.shape), 0})
		m.Show(Object{"attributes": Object{"POSITION": positions}})
		m.Get("meshes", i)["name"] = part.name
	}
	a.write(Files{w.path: m.GLB()})
}

// change does one thing that leaves no room for doubt, and says what.
func (a *artist) change(w *artwork) string {
	i := a.random.IntN(len(w.meshes))
	from := w.path
	changes := []func() string{
		func() string {
			w.path = a.newPath()
			a.move(from, w.path)
			return "moved alone"
		},
		func() string {
			w.path = a.newPath()
			a.move(from, w.path)
			a.move(from+pack.SuffixSidecar, w.path+pack.SuffixSidecar)
			return "moved with its sidecar"
		},
		func() string {
			w.path = path.Join(path.Dir(from), strings.ToUpper(path.Base(from)))
			a.move(from, w.path)
			return "renamed in letter case"
		},
		func() string {
			twin := &artwork{path: a.newPath()}
			for _, part := range w.meshes {
				twin.meshes = append(twin.meshes, mesh{name: part.name, shape: a.next()})
			}
			a.models = append(a.models, twin)
			a.copyWithSidecar(from, twin.path)
			a.export(twin)
			return "copied and edited"
		},
		func() string {
			w.meshes[i].shape = a.next()
			return "a mesh edited"
		},
		func() string {
			w.meshes[i].name = a.meshName()
			return "a mesh renamed"
		},
		func() string {
			w.meshes = slices.Insert(w.meshes, i, mesh{name: a.meshName(), shape: a.next()})
			return "a mesh added"
		},
		func() string {
			w.meshes[i] = mesh{name: fmt.Sprint("Other", a.next()), shape: a.next()}
			return "a mesh replaced"
		},
		func() string {
			if len(w.meshes) > 1 {
				w.meshes = slices.Delete(w.meshes, i, i+1)
			}
			return "a mesh removed"
		},
	}
	what := changes[a.random.IntN(len(changes))]()
	if a.random.IntN(2) == 0 {
		a.random.Shuffle(len(w.meshes), func(x, y int) { w.meshes[x], w.meshes[y] = w.meshes[y], w.meshes[x] })
	}
	a.export(w)
	return from + ": " + what
}

// A GUID stays with its object through renames, moves, copies and exports, and never passes to another.
func TestAGUIDStaysWithItsObject(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			work(t, seed)
		})
	}
}

// work imports after each of an artist's changes.
func work(t *testing.T, seed uint64) {
	a := &artist{project: newProject(t, nil), random: rand.New(rand.NewPCG(seed, 16))}
	for range 2 {
		w := &artwork{path: a.newPath()}
		for range 3 {
			w.meshes = append(w.meshes, mesh{name: a.meshName(), shape: a.next()})
		}
		a.models = append(a.models, w)
		a.export(w)
	}
	given := map[string]bool{}
	var story []string
	for range 25 {
		if _, diagnostics := a.run(); diagnostics.Blocked() {
			t.Fatalf("after %q:\n%s", story, diagnostics.Text())
		}
		a.isUpToDate()
		for _, w := range a.models {
			for i, guid := range a.guids(w.path, "mesh") {
				if had := w.meshes[i].guid; had != guid && (had != "" || given[guid]) {
					t.Fatalf("after %q: mesh %d of %s has the wrong GUID", story, i, w.path)
				}
				w.meshes[i].guid = guid
				given[guid] = true
			}
		}
		story = append(story, a.change(a.models[a.random.IntN(len(a.models))]))
	}
}
