package cooked

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
)

// Equal textures and samplers are folded into one survivor, which only the link step can choose. As in any linker, a
// cook therefore leaves the places that name them to be filled in: its manifest keeps the text of each body that has
// such a place, and Link writes that body. So the link step reads no shipped file, and nothing is written twice.

// A Relocation is a place in an asset's text that spells the GUID of one of its refs.
type Relocation struct {
	// Ref is a position in the asset's Refs.
	Ref    int
	Offset int
}

// isFoldable reports whether a game could not tell an asset from an equal one. It can tell materials apart, since it
// changes them as it runs.
func isFoldable(declared *pack.Declared, asset *pack.Asset) bool {
	return (declared.Kind == kind.Texture || declared.Kind == kind.Sampler) && len(asset.Refs) == 0
}

// noteRelocations finds the places at which assets refer to the declaration's own foldable ones.
func (m *Manifest) noteRelocations(assets []pack.Asset, texts [][]byte) {
	foldable := map[pack.GUID]bool{}
	for i, output := range m.Outputs {
		if output.Content != (pack.SHA256{}) {
			foldable[m.Assets[i].GUID] = true
		}
	}
	for i := range m.Outputs {
		output := &m.Outputs[i]
		for position, ref := range output.Refs {
			if !foldable[ref.GUID] {
				continue
			}
			offsets := offsetsOf(ref.GUID, texts[i])
			// One place is the list of refs.
			if len(offsets) > 1 && !spellsOnlyRefs(m.Assets[i].Kind, &assets[i]) {
				continue
			}
			for _, offset := range offsets {
				output.Relocations = append(output.Relocations, Relocation{Ref: position, Offset: offset})
			}
		}
	}
}

// spellsOnlyRefs reports whether each GUID in a payload is known to be a reference and no more. The record of a
// compiled material has digests that cover its GUIDs.
func spellsOnlyRefs(name string, asset *pack.Asset) bool {
	isCompiled := asset.Payload.Get("cooked").Exists() || asset.Payload.Get("template").Exists()
	return name == kind.Font || name == kind.Material && !isCompiled
}

// offsetsOf returns where the strings that are exactly a GUID start in an asset's text, from its payload on.
func offsetsOf(guid pack.GUID, text []byte) (offsets []int) {
	quoted := []byte(`"` + guid.String() + `"`)
	for at := bytes.Index(text, []byte(`,"payload":`)); ; {
		next := bytes.Index(text[at:], quoted)
		if next < 0 {
			return offsets
		}
		offsets = append(offsets, at+next+len(`"`))
		at += next + len(quoted)
	}
}

func (m *Manifest) hasRelocations(members []int) bool {
	return slices.ContainsFunc(members, func(i int) bool { return len(m.Outputs[i].Relocations) > 0 })
}

func (b Body) isUnwritten() bool { return b.File == "" }

// Link returns the manifest as it ships, with each relocation at the survivor of its ref, and the files that this
// adds. A manifest whose cook has written every body is returned as it is.
func (m *Manifest) Link(survivor func(pack.GUID) pack.GUID) (*Manifest, []pack.File) {
	if !slices.ContainsFunc(m.Bodies, Body.isUnwritten) {
		return m, nil
	}
	linked := *m
	linked.Outputs = slices.Clone(m.Outputs)
	linked.Bodies = slices.Clone(m.Bodies)
	texts := make([][]byte, len(m.Outputs))
	for i := range linked.Outputs {
		texts[i] = linked.Outputs[i].relocate(survivor)
	}
	var files []pack.File
	for body, members := range linked.members() {
		if linked.Bodies[body].isUnwritten() {
			files = linked.appendBody(files, body, members, texts)
		}
	}
	linked.Files = slices.Grow(slices.Clip(m.Files), len(files))
	for _, file := range files {
		linked.Files = append(linked.Files, file.FileInfo)
	}
	linked.MediaTypes = append(slices.Clip(m.MediaTypes), make([]string, len(files))...)
	return &linked, files
}

// relocate points a copy of an output at the survivors of its refs, and returns its text.
func (o *Output) relocate(survivor func(pack.GUID) pack.GUID) []byte {
	if len(o.Relocations) == 0 {
		return o.Text
	}
	original := o.Refs
	o.Refs = slices.Clone(original)
	text := slices.Clone(o.Text)
	for _, place := range o.Relocations {
		guid := survivor(original[place.Ref].GUID)
		o.Refs[place.Ref].GUID = guid
		copy(text[place.Offset:], guid.String())
	}
	o.Digest = sha256.Sum256(text)
	return text
}
