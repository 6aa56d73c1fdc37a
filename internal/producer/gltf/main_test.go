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
		const read = name => new Uint8Array(require("fs").readFileSync(name)), path = require("path");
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
	var err error
	_, p.importFaults, err = sidecar.Import(context.Background(), sidecar.Options{Project: p.Options, Paths: []string{filepath.Join(dir, "assets")}})
	Check(err)
	return p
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
	c := &cooked{p.t, target == pack.Studio, map[string]Loaded{}, result.Diagnostics.Text()}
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
	return []*cooked{p.cook(pack.Current), p.cook(pack.Studio)}
}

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
	data := c.assets[key].Artifacts["body"]
	word := func(i int) int { return int(binary.LittleEndian.Uint32(data[4*i:])) }
	mask, vertices, indices, width, factsSize, rest := meshbin.Mask(word(2)), word(4), word(6), word(7), word(9), data[80:]
	if c.studio {
		mask, vertices, indices, width, factsSize, rest = meshbin.Base|meshbin.ExtraUVs(word(1)-1), word(3)/word(2), word(4), word(5), word(6), data[28:]
		if mask.Stride() != 4*word(2) {
			mask |= meshbin.Skin
		}
	}
	m := mesh{attributes: map[string][][]float32{}}
	for range vertices {
		for bit, attribute := range meshbin.Attributes {
			if mask>>bit&1 == 0 {
				continue
			}
			values := make([]float32, attribute.Bytes/4)
			if Must(binary.Decode(rest, binary.LittleEndian, values)); attribute.Name == "skinIndex" {
				values = []float32{float32(rest[0]), float32(rest[2]), float32(rest[4]), float32(rest[6])}
			}
			m.attributes[attribute.Name], rest = append(m.attributes[attribute.Name], values), rest[attribute.Bytes:]
		}
	}
	for range indices {
		m.indices, rest = append(m.indices, int(binary.LittleEndian.Uint32(append(rest[:width:width], 0, 0)))), rest[width:]
	}
	Check(json.Unmarshal(rest[:factsSize], &m.facts))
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
