// Package gltf is the `gltf` importer. It parses glTF 2.0 into the neutral model, and leaves the rest to package lower.
//
// Wherever the engine's own importer departs from the glTF specification, this one follows the specification.
package gltf

import (
	"context"
	"fmt"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/lower"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/producer/gltf/document"
	"github.com/packcook/packcook/pack"
)

// Producer handles sidecars whose importer is "gltf".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "gltf" }

// Version implements producer.Producer.
func (Producer) Version() string { return "gltf/6" }

// Extensions implements producer.Importer.
func (Producer) Extensions() []string { return []string{".gltf", ".glb", ".vrm"} }

// Outline implements producer.Importer.
func (Producer) Outline(name string, source []byte) (producer.Outline, error) {
	file, err := document.Open(name, source, nil)
	if err != nil {
		return producer.Outline{}, err
	}
	outline := lower.Outline(parse(file))
	outline.Settings = map[string]any{"defaultSceneIndex": model.Or(file.Scene, 0)}
	outline.Files = file.Refs()
	return outline, nil
}

// Signatures implements producer.Signer.
func (Producer) Signatures(name string, source []byte, read func(ref string) ([]byte, error)) ([]pack.Digest, error) {
	file, err := document.Open(name, source, read)
	if err != nil {
		return nil, err
	}
	return lower.Signatures(parse(file)), nil
}

// Produce implements producer.Producer.
func (Producer) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	file, err := document.Open(job.Document.Source, job.Source, job.Read)
	if err != nil {
		return nil, err
	}
	p := newParser(file)
	parsed := p.parse()
	// The lowering reserves memory by the counts that the file claims, so false ones must be found first.
	if err := p.checkCounts(); err != nil {
		return nil, err
	}
	return lower.Cook(ctx, job, parsed)
}

// A parser turns an open file into a model. It reads only the JSON; the model's Load functions read the rest.
type parser struct {
	*document.File
	log *model.Log
}

func newParser(file *document.File) *parser { return &parser{File: file, log: file.NewLog()} }

func parse(file *document.File) *model.Model { return newParser(file).parse() }

func (p *parser) parse() *model.Model {
	p.warnOfUnknownExtensions()
	parsed := &model.Model{
		Source:    p.Source,
		Scenes:    convertAll(p.Scenes, p.scene),
		Nodes:     convertAll(p.Nodes, p.node),
		Meshes:    convertAll(p.Meshes, p.mesh),
		Materials: convertAll(p.Materials, p.material),
		Images:    p.images(),
		Samplers:  convertAll(p.Samplers, sampler),
		Skins:     convertAll(p.Skins, p.skin),
		Clips:     convertAll(p.Animations, p.clip),
	}
	p.addLevels(parsed.Meshes)
	parsed.Warnings = p.log.Warnings
	return parsed
}

func (p *parser) warnOfUnknownExtensions() {
	for i, extension := range p.ExtensionsUsed {
		if document.Supported(extension) {
			continue
		}
		p.log.Drop(fmt.Sprintf("extensionsUsed[%d]", i), "an extension that packcook reads",
			extension+", which packcook does not read, so it is ignored")
	}
}

// finite reads an accessor whose numbers cannot be guessed if they are broken.
func (p *parser) finite(accessor document.Int, where, elementType string) ([]float32, error) {
	floats, err := p.Floats(accessor, where, elementType)
	if err != nil {
		return nil, err
	}
	if floats.Repaired {
		actual := fmt.Sprintf("infinity or NaN in accessors[%d]", accessor)
		return nil, p.Fault(diag.GLTFInvalid, where, "finite numbers", actual)
	}
	return floats.Values, nil
}

func convertAll[From, To any](list []From, convert func(index int, item *From) To) []To {
	converted := make([]To, len(list))
	for i := range list {
		converted[i] = convert(i, &list[i])
	}
	return converted
}

// indexOf converts an optional index.
func indexOf(index *document.Int) int { return int(model.Or(index, model.None)) }

func indicesOf(list []document.Int) []int {
	return convertAll(list, func(_ int, index *document.Int) int { return int(*index) })
}

// fixed converts an optional list, whose length was validated, to an array.
func fixed[Array [2]float32 | [3]float32](list []float32) *Array {
	if list == nil {
		return nil
	}
	return new(Array(list))
}
