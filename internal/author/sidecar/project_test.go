package sidecar_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// A project is a game on one machine. The names that its methods take are relative to its assets folder.
type project struct {
	t      *testing.T
	assets string
	sidecar.Options
}

func newProject(t *testing.T, files Files) *project {
	dir := t.TempDir()
	p := &project{t: t, assets: filepath.Join(dir, "assets")}
	p.Project = config.Options{Project: dir, Producers: standard.Producers(), BuildCacheRoot: t.TempDir()}
	Check(os.Mkdir(p.assets, 0o777))
	p.write(files)
	return p
}

// imported returns a project whose art all has sidecars.
func imported(t *testing.T, files Files) *project {
	p := newProject(t, files)
	p.imports()
	return p
}

// forget makes the project a fresh checkout on another machine, which knows only what the sidecars say.
func (p *project) forget() { p.Project.BuildCacheRoot = p.t.TempDir() }

func (p *project) path(name string) string { return filepath.Join(p.assets, name) }
func (p *project) write(files Files)       { files.Write(p.assets) }
func (p *project) files() Files            { return Read(p.assets, true) }
func (p *project) text(name string) string { return string(Must(os.ReadFile(p.path(name)))) }
func (p *project) remove(name string)      { Check(os.RemoveAll(p.path(name))) }

func (p *project) move(from, to string) {
	Check(os.MkdirAll(filepath.Dir(p.path(to)), 0o777))
	Check(os.Rename(p.path(from), p.path(to)))
}

// copyWithSidecar copies a source and its sidecar as they are.
func (p *project) copyWithSidecar(from, to string) {
	p.write(Files{to: p.text(from), to + pack.SuffixSidecar: p.text(from + pack.SuffixSidecar)})
}

// edit changes the members of a source's sidecar.
func (p *project) edit(source string, change func(members Object)) {
	members := p.members(source)
	change(members)
	p.write(Files{source + pack.SuffixSidecar: JSON(members)})
}

// unsign makes a sidecar one that has no signatures, as those of the engine's tools, and forgets the rest.
func (p *project) unsign(source string) {
	p.edit(source, func(members Object) { delete(members["importSettings"].(Object), "signatures") })
	p.forget()
}

func (p *project) members(source string) (members Object) {
	Check(json.Unmarshal([]byte(p.text(source+pack.SuffixSidecar)), &members))
	return members
}

// guids returns those of a source's objects of one kind, in the order of the sidecar.
func (p *project) guids(source, kind string) (guids []string) {
	for _, subAsset := range p.members(source)["subAssets"].([]any) {
		if At(subAsset, "kind") == kind {
			guids = append(guids, At(subAsset, "guid").(string))
		}
	}
	return guids
}

func (p *project) texture(source string) string { return p.guids(source, "texture")[0] }

// run imports some paths, or else the whole folder.
func (p *project) run(paths ...string) ([]sidecar.Change, pack.Diagnostics) {
	options := p.Options
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, name := range paths {
		options.Paths = append(options.Paths, p.path(name))
	}
	changes, diagnostics, err := sidecar.Import(p.t.Context(), options)
	Check(err)
	return changes, diagnostics
}

// imports expects an import to succeed, and to leave nothing to do here or on another machine.
func (p *project) imports() ([]sidecar.Change, pack.Diagnostics) {
	p.t.Helper()
	changes, diagnostics := p.run()
	if diagnostics.Blocked() {
		p.t.Fatalf("the import failed:\n%s", diagnostics.Text())
	}
	p.isUpToDate()
	elsewhere := *p
	elsewhere.Project.BuildCacheRoot = ""
	elsewhere.isUpToDate()
	return changes, diagnostics
}

func (p *project) isUpToDate() {
	p.t.Helper()
	checking := *p
	checking.Check = true
	if _, diagnostics := checking.run(); diagnostics.Blocked() {
		p.t.Fatalf("the check failed:\n%s", diagnostics.Text())
	}
}

// cannotTell expects an import to say so, to name some things, and to change nothing.
func (p *project) cannotTell(names ...string) {
	p.t.Helper()
	before := p.files()
	_, diagnostics := p.run()
	isUnclear := func(d *pack.Diagnostic) bool { return d.Code == diag.SidecarUnclear }
	if !diagnostics.Blocked() || !slices.ContainsFunc(diagnostics, isUnclear) {
		p.t.Errorf("the import had no doubt:\n%s", diagnostics.Text())
	}
	expectMentions(p.t, diagnostics.Text(), names...)
	Same(p.t, "the project", p.files(), before)
}

func (p *project) builds() {
	p.t.Helper()
	if result := Must(cook.Build(p.t.Context(), p.Project)); result.Diagnostics.Blocked() {
		p.t.Fatalf("the build failed:\n%s", result.Diagnostics.Text())
	}
}

func expectMentions(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}

// model returns a GLB with a mesh for each "name=shape" or "name=shape/node". A shape is one letter, and meshes with
// the same letter have the same content.
func model(meshes ...string) string {
	m := NewModel()
	for i, text := range meshes {
		mesh, node, _ := strings.Cut(text, "/")
		name, shape, _ := strings.Cut(mesh, "=")
		depth := float32(shape[0])
		positions := m.Accessor("VEC3", []float32{0, 0, depth, 1, 0, depth, 0, 1, depth})
		m.Show(Object{"attributes": Object{"POSITION": positions}})["name"] = node
		m.Get("meshes", i)["name"] = name
	}
	return m.GLB()
}
