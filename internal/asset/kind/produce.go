package kind

import (
	"slices"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Capabilities is the engine's SCRIPTABLE_PACK_CAPABILITY_MANIFEST.
type Capabilities struct {
	AssetKinds       []string `json:"assetKinds"`
	DurablePayload   bool     `json:"durablePayload"`
	Refs             bool     `json:"refs"`
	Artifacts        bool     `json:"artifacts"`
	HostCapabilities []string `json:"hostCapabilities"`
}

// CapabilityManifest says what a script can output.
func CapabilityManifest() Capabilities {
	manifest := Capabilities{DurablePayload: true, Refs: true, Artifacts: true, HostCapabilities: []string{"audio-install", "video-play", "particle-execute"}}
	for _, rules := range table {
		manifest.AssetKinds = append(manifest.AssetKinds, rules.name)
	}
	return manifest
}

// A Context is what producing an asset may need besides the asset.
type Context struct {
	Target pack.Target
	// Components maps a component's name and a field's name to that field's
	// type. Where it is nil, a scene is taken to use ref indices already.
	Components map[string]map[string]string
	// Sibling returns another output of the same declaration, as authored, or nil.
	Sibling func(pack.GUID) *authored.Object
	// Read returns any other asset, as authored, or nil.
	Read func(pack.GUID) *authored.Object
	// Report takes faults and warnings, whose subject is a field of the asset.
	Report func(*pack.Diagnostic)
}

// A production is one authored asset on its way to being a payload, refs and artifacts.
type production struct {
	Context
	*pack.Asset
	source   *authored.Object // edited until it is the payload
	studio   bool
	failed   bool
	refIndex map[pack.GUID]int
	numbered map[pack.GUID]*numbering // the scenes that a studio-0.3 scene nests
}

// Produce turns an asset as authored into what is shipped: GUIDs become refs,
// and bulk data becomes artifacts. Refs and artifacts that the asset has already
// stay, in front. It reports whether it could; Lower then checks the result.
func Produce(c Context, name string, source *authored.Object, asset *pack.Asset) bool {
	p := &production{Context: c, Asset: asset, source: authored.Clone(source), studio: c.Target == pack.Studio, refIndex: map[pack.GUID]int{}}
	for i, ref := range slices.Backward(asset.Refs) {
		p.refIndex[ref.GUID] = i
	}
	if rules := rulesOf(name); rules != nil && rules.produce != nil {
		rules.produce(p)
	}
	payload, err := jsondoc.Generated(authored.JSON(p.source))
	if err != nil {
		p.fail("the payload", "JSON within the limits", err.Error(), "make the asset smaller or flatter")
	}
	asset.Payload = payload
	return !p.failed
}

func (p *production) fail(field, expected, actual, hint string) {
	p.failed = true
	p.Report(pack.Fault(pack.CodeOutputInvalid, field, expected, actual, hint))
}

func (p *production) drop(field, what string) {
	p.Report(pack.Fault(pack.CodeFeatureDropped, field, "no "+what+", which studio-0.3 lacks", "some, which are left out", "build with --target current to keep them").AsWarning())
}

// position returns where refs has a GUID, after adding it if it is new.
func (p *production) position(guid pack.GUID) int {
	index, listed := p.refIndex[guid]
	if !listed {
		index, p.refIndex[guid] = len(p.Refs), len(p.Refs)
		p.Refs = append(p.Refs, pack.Ref{GUID: guid})
	}
	return index
}

// index turns a GUID into its position in refs. Anything else stays, for Lower to judge.
func (p *production) index(value any) any {
	if guid, ok := authored.GUID(value); ok {
		return float64(p.position(guid))
	}
	return value
}

// text is index for the fields that the loaders read as GUID text.
func (p *production) text(value any) any {
	if guid, ok := authored.GUID(value); ok {
		p.position(guid)
		return guid.String()
	}
	return value
}

// convert replaces a member, if the object has it.
func convert(object *authored.Object, name string, with func(any) any) {
	if object.Has(name) {
		object.Set(name, with(object.Get(name)))
	}
}

func each(with func(any) any) func(any) any {
	return func(value any) any {
		for i, item := range authored.As[[]any](value) {
			value.([]any)[i] = with(item)
		}
		return value
	}
}

func (p *production) ship(key, mediaType, codec string, data []byte) {
	if p.Artifact(key) == nil {
		p.Artifacts = append(p.Artifacts, pack.Artifact{Key: key, MediaType: mediaType, Codec: pack.Codec{Name: codec, Version: "1"}, Data: data})
	}
}

// jsonCopy ships the asset once more, as the engine's own producers do.
func jsonCopy(p *production) {
	p.ship("body", "application/json", "forgeax-json", authored.JSON(p.source))
}

// bulk takes a typed array out of the payload. It returns nil if there is none.
func (p *production) bulk(name string) []byte {
	if !p.source.Has(name) {
		return nil
	}
	value := p.source.Take(name)
	data := authored.Bytes(value)
	if len(data) == 0 {
		p.fail(name, "a typed array with data in it", authored.Describe(value), "fill it in")
	}
	return data
}
