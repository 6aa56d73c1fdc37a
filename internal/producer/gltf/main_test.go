package gltf_test

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/author/sidecar"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// valid fails the test unless the Khronos validator finds no error in a file of the project.
func valid(t *testing.T, dir, name string) {
	t.Helper()
	errors := Node[[]Object](t, `
		const path = require("path");
		const read = name => new Uint8Array(require("fs").readFileSync(name));
		const externalResourceFunction = async uri => read(path.join(path.dirname(input), decodeURIComponent(uri)));
		const report = await require("gltf-validator").validateBytes(read(input), { externalResourceFunction });
		return report.issues.messages.filter(message => message.severity === 0);`, filepath.Join(dir, name))
	if len(errors) > 0 {
		t.Fatalf("the test's own model is not valid: %v", errors)
	}
}

// A project has been imported, unless that failed.
type project struct {
	t *testing.T
	cook.Options
	importFaults pack.Diagnostics
}

func newProject(t *testing.T, files Files) *project {
	dir := t.TempDir()
	files.Write(filepath.Join(dir, "assets"))
	p := &project{t: t, Options: cook.Options{Project: dir, Producers: standard.Producers()}}
	options := sidecar.Options{Project: p.Options, Paths: []string{filepath.Join(dir, "assets")}}
	_, faults, err := sidecar.Import(context.Background(), options)
	Check(err)
	p.importFaults = faults
	return p
}

// editSidecar changes that of m.glb.
func (p *project) editSidecar(edit func(sidecar Object)) {
	const name = "assets/m.glb.meta.json"
	var sidecar Object
	Check(json.Unmarshal([]byte(Read(p.Project, false)[name]), &sidecar))
	edit(sidecar)
	Files{name: JSON(sidecar)}.Write(p.Project)
}

// set changes one of the importSettings of m.glb.
func (p *project) set(name string, value any) {
	p.editSidecar(func(sidecar Object) { sidecar["importSettings"].(Object)[name] = value })
}

// refuses expects a build to fail with one error, whose message and hint have all the texts.
func (p *project) refuses(code pack.Code, texts ...string) {
	p.t.Helper()
	found := p.build(pack.Current).Diagnostics
	faults := slices.DeleteFunc(found, func(d *pack.Diagnostic) bool { return d.Severity != pack.Blocking })
	lacks := func(text string) bool { return !strings.Contains(faults.Text(), text) }
	if len(faults) != 1 || faults[0].Code != code || slices.ContainsFunc(texts, lacks) {
		p.t.Errorf("want one %s with %q, got\n%s", code, texts, faults.Text())
	}
}

// cooked is a model's assets by source key.
type cooked struct {
	t        *testing.T
	studio   bool
	assets   map[string]Loaded
	warnings string
}

func (p *project) build(target pack.Target) *cook.Result {
	p.Target = target
	return Must(cook.Build(context.Background(), p.Options))
}

func (p *project) cook(target pack.Target) *cooked {
	p.t.Helper()
	result := p.build(target)
	if p.importFaults.Blocked() || result.Diagnostics.Blocked() {
		p.t.Fatal(p.importFaults.Text(), result.Diagnostics.Text())
	}
	c := &cooked{t: p.t, studio: target == pack.Studio, assets: map[string]Loaded{}, warnings: result.Diagnostics.Text()}
	for _, asset := range Load(p.t, filepath.Join(p.Project, "dist")) {
		c.assets[asset.Row["sourceKey"].(string)] = asset
	}
	return c
}

// both checks that a model is valid, and cooks it for current and for studio-0.3.
func both(t *testing.T, m *Model) []*cooked {
	t.Helper()
	t.Parallel()
	p := newProject(t, Files{"m.glb": m.GLB()})
	valid(t, p.Project, "assets/m.glb")
	return p.cookBoth()
}

func (p *project) cookBoth() []*cooked {
	p.t.Helper()
	return []*cooked{p.cook(pack.Current), p.cook(pack.Studio)}
}

// near expects a value to have what want has. An object may have other members too, and nil stands for an absent one.
func (c *cooked) near(what string, got, want any) {
	c.t.Helper()
	if !Near(got, want, 1e-4) {
		c.t.Errorf("studio %t, %s:\n got %s\nwant %s", c.studio, what, Must(json.Marshal(got)), Must(json.Marshal(want)))
	}
}

// warns expects exactly one warning for each text.
func (c *cooked) warns(texts ...string) {
	c.t.Helper()
	for _, text := range texts {
		if !strings.Contains(c.warnings, text) {
			c.t.Errorf("studio %t: no warning has %q:\n%s", c.studio, text, c.warnings)
		}
	}
	if strings.Count(c.warnings, "warning:") != len(texts) {
		c.t.Errorf("studio %t: want %d warnings:\n%s", c.studio, len(texts), c.warnings)
	}
}

func (c *cooked) payload(key string) any { return c.assets[key].Entry["payload"] }
func (c *cooked) guid(key string) any    { return c.assets[key].Row["guid"] }

// keyOf returns the key of the asset that a GUID names.
func (c *cooked) keyOf(guid any) string {
	for key := range c.assets {
		if c.guid(key) == guid {
			return key
		}
	}
	c.t.Fatalf("no asset has the GUID %v", guid)
	return ""
}

// ref returns the key of the asset at a ref index of another.
func (c *cooked) ref(key string, index any) string {
	return c.keyOf(At(c.assets[key].Entry, "refs", int(index.(float64))))
}

// bound returns the key of the texture in one of a material's slots.
func (c *cooked) bound(material, slot string) string {
	return c.ref(material, At(c.payload(material), "values", slot, "texture"))
}

// floats converts a list of JSON numbers.
func floats(list any) []float32 {
	var converted []float32
	for _, number := range list.([]any) {
		converted = append(converted, float32(number.(float64)))
	}
	return converted
}

func (c *cooked) components(scene string, id int) any {
	if c.studio {
		return At(c.payload(scene), "entities", id, "components")
	}
	return At(c.payload(scene), "entities", "node-"+strings.TrimSpace(JSON(id)), "components")
}

// A mesh is a mesh binary of either version, read back.
type mesh struct {
	attributes map[string][][]float32
	indices    []int
	facts      Object
}

func (c *cooked) mesh(key string) mesh {
	file := Must(meshbin.Inspect(c.assets[key].Artifacts["body"]))
	m := mesh{attributes: map[string][][]float32{}}
	Check(json.Unmarshal(file.Facts, &m.facts))

	part := meshbin.Split(file.VertexBytes, file.Mask)
	for at, attribute := range file.Mask.All() {
		m.attributes[attribute.Name] = slices.Collect(slices.Chunk(part.Floats[at], attribute.Bytes/4))
	}
	for joints := range slices.Chunk(part.Joints, 4) {
		asFloats := []float32{float32(joints[0]), float32(joints[1]), float32(joints[2]), float32(joints[3])}
		m.attributes["skinIndex"] = append(m.attributes["skinIndex"], asFloats)
	}
	for i := range file.Indices {
		width := len(file.IndexBytes) / file.Indices
		var word [4]byte
		copy(word[:], file.IndexBytes[i*width:][:width])
		m.indices = append(m.indices, int(binary.LittleEndian.Uint32(word[:])))
	}
	return m
}

// corners returns an attribute in drawing order, as a flat list.
func (m mesh) corners(attribute string) (flat []float32) {
	if m.indices == nil {
		return slices.Concat(m.attributes[attribute]...)
	}
	for _, index := range m.indices {
		flat = append(flat, m.attributes[attribute][index]...)
	}
	return flat
}

func attributes(primitive Object) Object { return primitive["attributes"].(Object) }

func with(object Object, name string, value any) Object {
	object[name] = value
	return object
}
