package gltf

import (
	"fmt"
	"strconv"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
)

func (c *conversion) outdated(subject, expected, actual string) *pack.Diagnostic {
	return pack.Fault(pack.CodeSidecarOutdated, subject, expected, actual, "run packcook import on "+c.Name+"; it keeps the GUIDs")
}

// fitSidecar matches the declared sub-assets to the model's objects, by kind
// and position. Keys may be hand-written, but one that is the key of another
// object shows that the model was reordered.
func (c *conversion) fitSidecar(job *producer.Job) {
	offered, byKey, keys := c.subAssets(), map[string]object{}, map[object]string{}
	for _, s := range offered {
		byKey[s.Key], keys[object{s.Kind, s.Index}] = object{s.Kind, s.Index}, s.Key
	}
	c.declared = map[object]*pack.Declared{}
	for i := range job.Document.Assets {
		d := &job.Document.Assets[i]
		o, subject := object{d.Kind, d.SourceIndex}, fmt.Sprintf("subAssets[%d]", i)
		if moved, known := byKey[d.SourceKey]; known && moved != o {
			job.Checker.Add(c.outdated(subject, fmt.Sprintf("%q at position %d of %s", d.SourceKey, o.index, c.Name), "it at position "+strconv.Itoa(moved.index)), d.At)
		} else if keys[o] == "" {
			job.Checker.Add(c.outdated(subject, fmt.Sprintf("a %s at position %d of %s", o.kind, o.index, c.Name), "none"), d.At)
		} else if c.declared[o] != nil {
			job.Checker.Add(c.outdated(subject, "one sub-asset for each object", "a second for "+strconv.Quote(keys[o])), d.At)
		}
		c.declared[o] = d
	}
	for _, s := range offered {
		if c.declared[object{s.Kind, s.Index}] != nil {
			continue
		}
		// The engine's own tools write sidecars without these, and the model still works.
		optional := s.Kind == kind.Sampler || s.Kind == kind.Material && s.Index >= c.defaultMaterial()
		fault := c.outdated("subAssets", "an entry for "+strconv.Quote(s.Key)+" of "+c.Name, "none")
		if optional {
			fault.Severity = pack.Warning
		}
		job.Checker.Add(fault, job.Document.Root.Get("subAssets").Position())
	}
}

func (c *conversion) guid(kind string, index int) pack.GUID {
	if d := c.declared[object{kind, index}]; d != nil {
		return d.GUID
	}
	return pack.GUID{}
}

// materialFor returns the material asset that a primitive is drawn with, or nil.
func (c *conversion) materialFor(mesh, primitive int) *pack.Declared {
	material := c.materialOf(mesh, primitive)
	twin, needed := c.staticTwin(material)
	if d := c.declared[object{kind.Material, twin}]; needed && c.joints[mesh] == 0 && d != nil {
		return d
	}
	if c.bare(mesh) {
		return nil
	}
	return c.declared[object{kind.Material, material}]
}
