package cooked

import (
	"cmp"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/pack"
)

// Inputs are all that a cook depended on. They are kept to explain why a declaration was cooked again.
type Inputs struct {
	Loader
	ProducerVersion string
	// ProducerIdentity tells apart two plugins or executors of one version. It is never shipped.
	ProducerIdentity string
	Declaration      pack.Digest
	// Settings is a JSON object of the import settings that rules add to those of a sidecar, or "" for none.
	Settings string
	Closure  []Read // the files that the declaration names
	Reads    []Read // whatever the producer asked for besides, sorted
	// Summary stands in the fingerprint for the private reads, from which it follows.
	Summary pack.Digest
}

// A ReadKind is what a cook can ask for.
type ReadKind int

// The kinds of read, with what Ref holds for each.
const (
	ReadFile     ReadKind = iota // a file, relative to the declaration
	ReadAsset                    // a GUID
	ReadPackage                  // the packageId of another declaration, for its text
	ReadShader                   // the id or the file name of a WGSL module
	ReadName                     // nothing: the declaration's own file name
	ReadLocation                 // nothing: the URL of the declaration's output folder
	ReadSought                   // a file relative to the declaration, a line break, and a path that is written in it
	ReadPath                     // nothing: the path of the declaration in the project

	// The rest depend on how a machine is laid out, so they are in the cache key but not in the fingerprint.

	ReadNearbyModule // a folder relative to the declaration, a line break, and the name of an npm package
	ReadModule       // the same from a folder relative to the project
	ReadInstalled    // a file of an npm package, relative to the project
	ReadCooker       // an asset kind
	ReadStandby      // the name of an importer
	ReadNearest      // a folder relative to the declaration, a line break, and the name of a file in or above it
	ReadProbe        // the key of a question that a plugin has put for this cook alone
	ReadMemory       // the ID of all that a plugin may have remembered by the end of this cook
)

// A Read is one thing that a cook asked for. What was absent has the zero Digest.
type Read struct {
	Kind ReadKind
	// Package, if set, is the declaration that Ref is relative to, in place of the one being cooked.
	Package pack.GUID
	Ref     string
	Digest  pack.Digest
}

// Compare orders reads by what they ask for.
func (r Read) Compare(other Read) int {
	return cmp.Or(int(r.Kind-other.Kind), r.Package.Compare(other.Package), strings.Compare(r.Ref, other.Ref))
}

// Absent reports whether the read found nothing.
func (r Read) Absent() bool { return r.Digest == pack.Digest{} }

// String names what was read, for people.
func (r Read) String() string {
	name := r.Ref[strings.LastIndexByte(r.Ref, '\n')+1:]
	switch r.Kind {
	case ReadAsset:
		return "the asset " + name
	case ReadPackage:
		return "the parent " + name
	case ReadShader:
		return "the shader " + name
	case ReadName:
		return "its name"
	case ReadLocation:
		return "its URL"
	case ReadNearbyModule, ReadModule:
		return "the package " + name
	case ReadCooker:
		return "the cooker for " + name
	case ReadSought:
		// The rest of the path may be the author's own.
		return name[strings.LastIndexAny(name, `/\`)+1:]
	case ReadPath:
		return "its path"
	case ReadStandby:
		return "the host's importer " + name
	case ReadNearest:
		return "the nearest " + name
	case ReadProbe:
		return probe.ParseKey(r.Ref).String()
	case ReadMemory:
		return "what its plugin had looked at"
	default:
		return name
	}
}

// Fingerprint hashes the inputs that are the same on every machine.
func (in *Inputs) Fingerprint() pack.Digest {
	public := *in
	public.ProducerIdentity = ""
	if i := slices.IndexFunc(in.Reads, func(r Read) bool { return r.Kind >= ReadNearbyModule }); i >= 0 {
		public.Reads = in.Reads[:i]
	}
	return public.digest()
}

// Identity hashes the inputs that can be checked without cooking. A cache key is made from it.
func (in *Inputs) Identity() pack.Digest {
	checkable := *in
	checkable.Summary = pack.Digest{}
	return checkable.digest()
}

// digest puts any loader features last, so that they cost nothing in a project which asks for none.
func (in *Inputs) digest() pack.Digest {
	encoded := wire.Append(make([]byte, 0, 192), in, describeInputs)
	if in.Features != 0 {
		encoded = append(encoded, in.Features.String()...)
	}
	return pack.DigestOf(encoded)
}

// EncodeReads and DecodeReads store a list of reads, in a form that only the same release reads.
func EncodeReads(reads []Read) []byte { return wire.Append(nil, &reads, describeReads) }

// DecodeReads reads what EncodeReads wrote.
func DecodeReads(data []byte) (reads []Read, err error) {
	err = wire.Decode(data, &reads, describeReads)
	return reads, err
}

func describeInputs(c *wire.Codec, in *Inputs) {
	wire.String(c, &in.Target)
	describeStrings(c, &in.ProducerVersion, &in.ProducerIdentity)
	wire.Fixed(c, in.Declaration[:])
	wire.String(c, &in.Settings)
	describeReads(c, &in.Closure)
	describeReads(c, &in.Reads)
	wire.Fixed(c, in.Summary[:])
}

func describeReads(c *wire.Codec, reads *[]Read) {
	wire.Slice(c, reads, func(c *wire.Codec, read *Read) {
		wire.Int(c, &read.Kind)
		wire.Fixed(c, read.Package[:])
		wire.String(c, &read.Ref)
		wire.Fixed(c, read.Digest[:])
	})
}
