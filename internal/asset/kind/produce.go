package kind

import (
	"slices"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Context is what producing an asset may need besides the asset.
type Context struct {
	Target pack.Target
	// Features are the later formats that the target's loader reads.
	Features pack.LoaderFeatures
	// Components maps a component's name and a field's name to that field's type.
	// Where it is nil, a scene is taken to use ref indices already.
	Components map[string]map[string]string
	// Sibling returns another output of the same declaration, as authored, or nil.
	Sibling func(pack.GUID) *authored.Object
	// Read returns any other asset, as authored, or nil.
	Read func(pack.GUID) *authored.Object
	// Path returns that of the file which declares the asset, relative to the project.
	Path func() string
	// Report takes faults and warnings, whose subject is a field of the asset.
	Report func(*pack.Diagnostic)
}

// A production is one authored asset on its way to being a payload, refs and artifacts.
type production struct {
	Context
	*pack.Asset
	// source is a copy of the authored asset, which is edited until it is the payload.
	source *authored.Object
	studio bool
	failed bool
	// refIndex gives the first position of each GUID in Refs.
	refIndex map[pack.GUID]int
}

// Produce turns an asset as authored into what is shipped: GUIDs become refs, and bulk data becomes artifacts.
// Refs and artifacts that the asset has already stay, in front.
// It reports whether it could. Lower then checks the result.
func Produce(c Context, name string, source *authored.Object, asset *pack.Asset) bool {
	p := &production{
		Context:  c,
		Asset:    asset,
		source:   authored.Clone(source),
		studio:   c.Target == pack.Studio,
		refIndex: map[pack.GUID]int{},
	}
	for i, ref := range slices.Backward(asset.Refs) {
		p.refIndex[ref.GUID] = i
	}
	if rules := rulesOf(c.Target, name); rules != nil && rules.produce != nil {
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
	p.Report(pack.Fault(diag.OutputInvalid, field, expected, actual, hint))
}

// drop warns that a field is left out because studio-0.3 has no such feature. what names the feature, in the plural.
func (p *production) drop(field, what string) {
	const hint = "build with --target current to keep them"
	expected := "no " + what + ", which studio-0.3 lacks"
	warning := pack.Fault(diag.FeatureDropped, field, expected, "some, which are left out", hint).AsWarning()
	p.Report(warning.Saying("%s: studio-0.3 has no %s, so they are left out", field, what))
}

// position returns where Refs has a GUID, after adding it if it is new.
func (p *production) position(guid pack.GUID) int {
	if index, listed := p.refIndex[guid]; listed {
		return index
	}
	index := len(p.Refs)
	p.refIndex[guid] = index
	p.Refs = append(p.Refs, pack.Ref{GUID: guid})
	return index
}

// index turns a GUID into its position in Refs. Anything else stays, for Lower to judge.
func (p *production) index(value any) any {
	if guid, ok := authored.GUID(value); ok {
		return float64(p.position(guid))
	}
	return value
}

// text lists a GUID in Refs as index does, but leaves it as text, for the fields that the loaders read so.
func (p *production) text(value any) any {
	guid, ok := authored.GUID(value)
	if !ok {
		return value
	}
	p.position(guid)
	return guid.String()
}

// ship adds an artifact, unless the asset came with one under that key.
func (p *production) ship(key, mediaType, codec string, data []byte) {
	if p.Artifact(key) != nil {
		return
	}
	artifact := pack.Artifact{Key: key, MediaType: mediaType, Codec: pack.Codec{Name: codec, Version: "1"}, Data: data}
	p.Artifacts = append(p.Artifacts, artifact)
}

// jsonCopy ships the asset once more as an artifact, as the engine's own producers do.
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
