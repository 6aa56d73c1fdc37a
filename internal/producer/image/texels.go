package image

// The sources of this file are no pictures. They give the texels of a texture in so many words, so those ship as they
// are, whatever compression or size a profile asks for.

import (
	"encoding/binary"
	"errors"
	"path"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/codec/cube"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

const lutSuffix, descriptorSuffix = ".cube", ".texture.json"

func endsIn(name, suffix string) bool { return strings.HasSuffix(strings.ToLower(name), suffix) }

func givesTexels(name string) bool { return endsIn(name, lutSuffix) || endsIn(name, descriptorSuffix) }

func outlineTexels(name string, data []byte) (producer.Outline, error) {
	outline := producer.Outline{SubAssets: []producer.SubAsset{{Kind: kind.Texture}}}
	if endsIn(name, lutSuffix) {
		_, err := parseLUT(name, data)
		return outline, err
	}
	_, sibling, faults := parseDescriptor(name, data)
	if len(faults) > 0 {
		return outline, faults[0]
	}
	outline.Files = []string{sibling}
	return outline, nil
}

// produceTexels makes the texture as a script would return it, and ships that.
func produceTexels(job *producer.Job) ([]pack.Asset, error) {
	importSettings := job.Document.Root.Get("importSettings")
	setting.CheckNames(job.Checker, importSettings)
	checkKinds(job, kind.Texture, "texture")
	read := readDescribed
	if endsIn(job.Document.Source, lutSuffix) {
		read = readLUT
	}
	source, err := read(job)
	if source == nil || job.Checker.Diagnostics.Blocked() {
		return nil, err
	}
	var settings texture.Settings
	settings.Read(new(pack.Checker), importSettings) // Only the wrapper applies, since it changes no texel.

	report := func(fault *pack.Diagnostic) { job.Checker.Add(fault, job.Checker.Anchor) }
	var asset pack.Asset
	if !kind.Produce(kind.Context{Target: job.Target, Report: report}, kind.Texture, source, &asset) {
		return nil, nil
	}
	asset.Artifact("body").Compress = settings.Zstd
	return forEachDeclared(job, asset), nil
}

func parseLUT(name string, data []byte) (*cube.Table, error) {
	table, err := cube.Parse(data)
	if syntax, failed := errors.AsType[*cube.SyntaxError](err); failed {
		const hint = "export it again as a 3D LUT"
		fault := pack.Fault(diag.SourceInvalid, name, "a three-dimensional look-up table", err.Error(), hint)
		return nil, fault.Saying("cannot read %s as a look-up table: at line %d, found %v", name, syntax.Line, err)
	}
	return table, nil
}

// readLUT returns a table in one of the engine's three sizes, none of which grading programs write by default.
func readLUT(job *producer.Job) (*authored.Object, error) {
	if job.Target == pack.Studio {
		const hint = "build with --target current, or move the sidecar out of the roots"
		fault := pack.Fault(diag.SourceInvalid, job.Document.Source, "a two-dimensional image", "a look-up table", hint)
		return nil, fault.Saying("studio-0.3 has no three-dimensional textures, so it cannot load a look-up table")
	}
	table, err := parseLUT(job.Document.Source, job.Source)
	if err != nil {
		return nil, err
	}
	const smallest, largest = 16, 64
	size := smallest
	for size < min(table.Size, largest) {
		size *= 2
	}
	texels := make([]byte, 0, 8*size*size*size)
	for _, color := range table.Resample(size) {
		for _, channel := range [4]float32{color[0], color[1], color[2], 1} {
			texels = binary.LittleEndian.AppendUint16(texels, pixels.Half(min(max(float64(channel), 0), 1)))
		}
	}
	side := float64(size)
	extent := authored.NewObject("width", side, "height", side, "depth", side)
	return authored.NewObject(
		"kind", kind.Texture,
		"shape", authored.NewObject("viewDimension", "3d", "extent", extent),
		"format", "rgba16float",
		"colorSpace", "linear",
		"mips", authored.NewObject("kind", "none"),
		"data", authored.Binary{Class: authored.Uint8, Data: texels},
	), nil
}

// parseDescriptor returns the texture that a .texture.json describes, less its data, and the ref of the file that has
// that. The checks of the kind judge the shape and the format.
func parseDescriptor(name string, data []byte) (_ *authored.Object, sibling string, faults pack.Diagnostics) {
	c := &pack.Checker{Code: diag.SourceInvalid, Hint: "correct it; docs/sdk.md describes the file"}
	root, ok := c.Parse(data)
	if !ok || !c.Closed(root, "schemaVersion", "shape", "format", "colorSpace", "mips", "rawSibling") {
		return nil, "", c.Diagnostics
	}
	c.OneOf(root.Get("schemaVersion"), "1")
	described := authored.NewObject("kind", kind.Texture)
	for _, field := range []string{"shape", "format", "colorSpace", "mips"} {
		c.Need(root.Get(field).Exists(), root.Get(field), "a value")
		described.Set(field, authored.From(root.Get(field)))
	}
	folder, _ := path.Split(strings.ReplaceAll(name, `\`, "/"))
	sibling = folder + c.Text(root.Get("rawSibling"))
	return described, sibling, c.Diagnostics
}

// readDescribed returns nil if the descriptor has faults, which go to the job's Checker.
func readDescribed(job *producer.Job) (*authored.Object, error) {
	described, sibling, faults := parseDescriptor(job.Document.Source, job.Source)
	for _, fault := range faults {
		job.Checker.Add(fault.At(job.Document.Source, fault.Position), fault.Position)
	}
	if len(faults) > 0 {
		return nil, nil
	}
	texels, err := job.Read(sibling)
	if err != nil {
		return nil, err
	}
	described.Set("data", authored.Binary{Class: authored.Uint8, Data: texels})
	return described, nil
}
