package cooked

import (
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
)

// A Manifest is all that the link step needs to know about one cook. It holds no location, and no artifact.
type Manifest struct {
	pack.Declaration
	// OwnSettings is the JSON of a sidecar's importSettings. It tells what rules can add without reading the sidecar.
	OwnSettings string
	Inputs      Inputs
	Fingerprint pack.Digest
	// Outputs match Assets by position. A failed cook has no Bodies, but may have Outputs, so that their refs are
	// checked in the same run.
	Outputs []Output
	Bodies  []Body
	// Files has each file of the cook once. MediaTypes matches it by position, with "" for a body or a receipt.
	Files       []pack.FileInfo
	MediaTypes  []string
	Diagnostics pack.Diagnostics
	// Scope is what InScope has bound the bodies to. It is "" for a cook's own manifest, and so in any cache.
	Scope string
}

// An Output is one cooked asset.
type Output struct {
	// Digest is that of the asset's text in its body, which is a position in the manifest's Bodies.
	Digest   pack.SHA256
	Body     int
	Refs     []pack.Ref
	Lineage  pack.Lineage
	Sampling kind.Sampling
	Handles  []string
	// Receipt is the name of a file, or "" for an asset that ships as authored.
	Receipt string

	// Content is the same for assets that may be folded into one. It is zero for any other.
	Content pack.SHA256
	// Text is kept only if the asset's body is left for Link to write. Relocations are places in it.
	Text        []byte
	Relocations []Relocation
}

// A Body is one Pack v2 file. It is zero while it is left for Link to write.
type Body struct {
	File            string
	Digest          pack.SHA256
	OutputSetDigest pack.SHA256
}

// AppendBinary encodes the manifest in a form that only the same release reads.
func (m *Manifest) AppendBinary(dst []byte) ([]byte, error) {
	return wire.Append(dst, m, describeManifest), nil
}

// UnmarshalBinary reads what AppendBinary wrote.
func (m *Manifest) UnmarshalBinary(data []byte) error {
	return wire.Decode(data, m, describeManifest)
}

// UnmarshalFrozen is UnmarshalBinary for data that will never change again, which the manifest then shares.
func (m *Manifest) UnmarshalFrozen(data []byte) error {
	return wire.DecodeFrozen(data, m, describeManifest)
}

func describeManifest(c *wire.Codec, m *Manifest) {
	describeDeclaration(c, &m.Declaration)
	wire.String(c, &m.OwnSettings)
	describeInputs(c, &m.Inputs)
	wire.Int(c, &m.Inputs.Features)
	wire.Fixed(c, m.Fingerprint[:])
	wire.Slice(c, &m.Outputs, describeOutput)
	wire.Slice(c, &m.Bodies, func(c *wire.Codec, body *Body) {
		wire.String(c, &body.File)
		wire.Fixed(c, body.Digest[:])
		wire.Fixed(c, body.OutputSetDigest[:])
	})
	wire.Slice(c, &m.Files, packfile.DescribeFile)
	wire.Slice(c, &m.MediaTypes, wire.String)
	wire.Slice(c, (*[]*pack.Diagnostic)(&m.Diagnostics), describeDiagnostic)
	wire.String(c, &m.Scope)
}

func describeOutput(c *wire.Codec, o *Output) {
	wire.Fixed(c, o.Digest[:])
	wire.Int(c, &o.Body)
	wire.String(c, &o.Receipt)
	wire.Slice(c, &o.Refs, func(c *wire.Codec, ref *pack.Ref) {
		wire.Fixed(c, ref.GUID[:])
		describePosition(c, &ref.At)
		wire.String(c, &ref.Kinds)
	})
	wire.Slice(c, &o.Handles, wire.String)
	describeSampling(c, &o.Sampling)
	wire.Fixed(c, o.Lineage.Parent[:])
	wire.Bool(c, &o.Lineage.Closed)
	wire.Slice(c, &o.Lineage.Fields, func(c *wire.Codec, field *pack.Field) {
		describeStrings(c, &field.Name, &field.Shapes)
		describePosition(c, &field.At)
	})
	wire.Fixed(c, o.Content[:])
	wire.Bytes(c, &o.Text)
	wire.Slice(c, &o.Relocations, func(c *wire.Codec, place *Relocation) {
		wire.Int(c, &place.Ref)
		wire.Int(c, &place.Offset)
	})
}

func describeDeclaration(c *wire.Codec, d *pack.Declaration) {
	f := &d.Facts
	describeStrings(c, &d.Producer, &d.Source, &f.PackageID,
		&f.Provenance, &f.Revision, &f.Diagnostics, &f.SourceOverrides, &f.SourceOverrideDescriptors)
	describePosition(c, &d.ProducerAt)
	describePosition(c, &d.SourceAt)
	describePosition(c, &f.PackageIDAt)
	wire.Slice(c, &d.Assets, func(c *wire.Codec, asset *pack.Declared) {
		wire.Fixed(c, asset.GUID[:])
		describePosition(c, &asset.At)
		describeStrings(c, &asset.Kind, &asset.Name, &asset.SourceKey)
		wire.Int(c, &asset.SourceIndex)
		wire.Bool(c, &asset.Cooked)
	})
	wire.Slice(c, &d.Mentioned, func(c *wire.Codec, guid *pack.GUID) { wire.Fixed(c, guid[:]) })
}

func describeDiagnostic(c *wire.Codec, slot **pack.Diagnostic) {
	if *slot == nil {
		*slot = new(pack.Diagnostic)
	}
	d := *slot
	wire.String(c, &d.Code)
	wire.String(c, &d.Severity)
	describePosition(c, &d.Position)
	describeStrings(c, &d.File, &d.Message, &d.Expected, &d.Actual, &d.Hint)
}

func describePosition(c *wire.Codec, p *pack.Position) {
	wire.Int(c, &p.Line)
	wire.Int(c, &p.Column)
}

func describeStrings(c *wire.Codec, fields ...*string) {
	for _, field := range fields {
		wire.String(c, field)
	}
}
