// Package gltf is the `gltf` importer. It follows the glTF 2.0 specification
// wherever the engine's own importer departs from it. What a target cannot
// express is converted where it can be, and otherwise left out with a warning.
package gltf

import (
	"context"
	"fmt"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/producer/gltf/model"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Producer handles sidecars whose importer is "gltf".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "gltf" }

// Version implements producer.Producer.
func (Producer) Version() string { return "gltf/1" }

// Extensions implements producer.Importer.
func (Producer) Extensions() []string { return []string{".gltf", ".glb"} }

// Outline implements producer.Importer.
func (Producer) Outline(name string, source []byte) (producer.Outline, error) {
	m, err := model.Open(name, source, nil)
	if err != nil {
		return producer.Outline{}, err
	}
	settings := map[string]any{"defaultSceneIndex": model.Or(m.Scene, 0)}
	return producer.Outline{SubAssets: newPlan(m).subAssets(), Settings: settings, Compressible: len(m.Images) > 0, Files: m.Refs()}, nil
}

// A conversion is one model being cooked. Its tasks share it, and do not change it.
type conversion struct {
	*plan
	studio   bool
	cores    int
	job      *producer.Job
	declared map[object]*pack.Declared
	names    []string // of the nodes
	settings texture.Settings
	parent   pack.GUID // of ordinary materials, or zero
	images   map[int]*texture.Source
}

// An object is what a sub-asset stands for.
type object struct {
	kind  string
	index int
}

// A task makes one asset.
type task struct {
	*conversion
	asset       pack.Asset
	diagnostics pack.Diagnostics
}

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	m, err := model.Open(job.Document.Source, job.Source, job.Read)
	if err != nil {
		return nil, err
	}
	c := &conversion{plan: newPlan(m), studio: job.Target == pack.Studio, cores: job.Cores(), job: job, names: nodeNames(m)}
	c.readSettings(job.Checker, job.Document.Root)
	if c.fitSidecar(job); job.Checker.Diagnostics.Blocked() {
		return nil, nil
	}
	memory, err := c.estimateMemory()
	if err == nil {
		err = job.Reserve(ctx, int64(len(job.Source))+memory)
	}
	if err != nil {
		return nil, err
	}

	declared := job.Document.Assets
	tasks := make([]task, len(declared))
	err = parallel.Do(ctx, job.Cores(), len(tasks), func(i int) {
		t := &tasks[i]
		t.conversion = c
		if err := t.convert(ctx, object{declared[i].Kind, declared[i].SourceIndex}); err != nil {
			t.diagnostics = append(t.diagnostics, pack.Diagnose(err))
		}
	})
	var assets []pack.Asset
	reported := map[string]bool{}
	for i, t := range tasks {
		for _, d := range t.diagnostics {
			if !reported[d.Message] { // several assets may run into one fault, such as a missing buffer
				reported[d.Message] = true
				job.Checker.Add(d, declared[i].At)
			}
		}
		if t.asset.GUID = declared[i].GUID; t.asset.Payload.Exists() {
			assets = append(assets, t.asset)
		}
	}
	return assets, err
}

func (t *task) convert(ctx context.Context, o object) error {
	switch o.kind {
	case kind.Mesh:
		return t.mesh(o.index)
	case kind.Material:
		return t.material(o.index)
	case kind.Scene:
		return t.scene(o.index)
	case kind.Texture:
		return t.texture(ctx, o.index)
	case kind.Sampler:
		return t.sampler(o.index)
	case kind.Skeleton:
		return t.skeleton(o.index)
	case kind.Skin:
		return t.skin(o.index)
	default:
		return t.clip(o.index)
	}
}

func (c *conversion) readSettings(checker *pack.Checker, sidecar jsondoc.Value) {
	settings := sidecar.Get("importSettings")
	c.settings.Mipmap = true
	c.settings.Read(checker, settings)
	if parent := settings.Get("standardMaterialGuid"); parent.Exists() {
		c.parent, _ = checker.GUID(parent)
	}
	if overrides := sidecar.Get("sourceOverrides"); overrides.Len() > 0 {
		checker.Report(pack.Warning, pack.CodeGLTFDropped, overrides, "no overrides", "some, which reach the rows but change no asset", "make the change in the model")
	}
	for i, extension := range c.ExtensionsUsed {
		if !model.Supported(extension) && extension != model.Draco && !slices.Contains(metadataExtensions, extension) {
			checker.Add(c.dropped(fmt.Sprintf("extensionsUsed[%d]", i), "an extension that packcook reads", extension+", which is ignored"), checker.Anchor)
		}
	}
}

// metadataExtensions say nothing about what is drawn.
var metadataExtensions = []string{"KHR_xmp", "KHR_xmp_json_ld"}

// A record is a JSON object of a payload.
type record = map[string]any

func (t *task) payload(fields record) (err error) {
	t.asset.Payload, err = jsondoc.From(fields)
	return err
}

// ref appends a ref and returns its position.
func (t *task) ref(guid pack.GUID) int {
	t.asset.Refs = append(t.asset.Refs, pack.Ref{GUID: guid})
	return len(t.asset.Refs) - 1
}

// label gives an object's JSON path, and its name if it has one.
func label(list string, index int, name string) string {
	if name == "" {
		return fmt.Sprintf("%s[%d]", list, index)
	}
	return fmt.Sprintf("%s[%d] %q", list, index, name)
}

func (c *conversion) dropped(where, expected, actual string) *pack.Diagnostic {
	return pack.Fault(pack.CodeGLTFDropped, c.Name+": "+where, expected, actual, "the rest is imported; remove this from the model to end the warning").AsWarning()
}

// drop warns of something valid that the target cannot express.
func (t *task) drop(where, expected, actual string) {
	t.diagnostics = append(t.diagnostics, t.dropped(where, expected, actual))
}

// repair warns of a harmless fault of the file.
func (t *task) repair(where, expected, actual string) {
	t.diagnostics = append(t.diagnostics, t.Fault(pack.CodeGLTFRepaired, where, expected, actual).AsWarning())
}

// finite reads an accessor whose numbers cannot be guessed if they are broken.
func (t *task) finite(accessor model.Int, where string, types ...string) ([]float32, error) {
	floats, err := t.Floats(accessor, where, types...)
	if err == nil && floats.Repaired {
		err = t.Fault(pack.CodeGLTFInvalid, where, "finite numbers", fmt.Sprintf("infinity or NaN in accessors[%d]", accessor))
	}
	return floats.Values, err
}
