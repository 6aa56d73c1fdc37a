package kind_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Payloads here use ' for ", and $1 to $3 for GUIDs, of which refs has the first two.
var spelling = strings.NewReplacer(
	"'", `"`,
	"$1", fixture.GUID(1),
	"$2", fixture.GUID(2),
	"$3", fixture.GUID(3),
	"$UPPER", strings.ToUpper(fixture.GUID(1)),
)

// A sample is an asset to be lowered. Each test starts from a valid one, and changes one thing.
type sample struct {
	kind, payload string
	artifacts     []pack.Artifact
}

func (s sample) with(old, replacement string) sample {
	if !strings.Contains(s.payload, old) {
		panic(old + " is not in " + s.payload)
	}
	s.payload = strings.Replace(s.payload, old, replacement, 1)
	return s
}

func (s sample) artifact(key, mediaType, data string) sample {
	s.artifacts = []pack.Artifact{{Key: key, MediaType: mediaType, Data: []byte(data)}}
	return s
}

func (s sample) lower(target pack.Target) (*pack.Asset, pack.Diagnostics) {
	asset := &pack.Asset{
		Payload:   fixture.Must(jsondoc.Parse([]byte(spelling.Replace(s.payload)))),
		Refs:      []pack.Ref{{GUID: pack.MustGUID(fixture.GUID(1))}, {GUID: pack.MustGUID(fixture.GUID(2))}},
		Artifacts: s.artifacts,
	}
	var c pack.Checker
	kind.Lower(&c, target, &pack.Declared{Kind: s.kind, At: pack.Position{Line: 1, Column: 1}}, asset)
	return asset, c.Diagnostics
}

// A rule gives text that the diagnostics of an asset must have, for one target or for both.
// With no text there must be no diagnostic, and with text that starts with "warning" no blocking one.
type rule struct {
	asset                 sample
	current, studio, both string
}

const (
	otherEra  = "build with --target"
	outOfRefs = string(diag.RefIndex)
)

var rules = slices.Concat(meshRules, materialRules, sceneRules, textureRules, otherRules)

func (r rule) check(t *testing.T, target pack.Target, want string) {
	t.Helper()
	_, diagnostics := r.asset.lower(target)
	text := diagnostics.Text()
	holds := text == ""
	if want != "" {
		holds = strings.Contains(text, want) && diagnostics.Blocked() != strings.HasPrefix(want, "warning")
	}
	if !holds {
		t.Errorf("%s %.300s for %s:\n got %s\nwant %q", r.asset.kind, r.asset.payload, target, text, want)
	}
}

func TestLoaderRules(t *testing.T) {
	covered := map[string]bool{}
	for _, r := range rules {
		covered[r.asset.kind] = true
		r.check(t, pack.Current, cmp.Or(r.current, r.both))
		r.check(t, pack.Studio, cmp.Or(r.studio, r.both))
	}
	for _, name := range kind.CapabilityManifest().AssetKinds {
		if !covered[name] {
			t.Errorf("no rule covers the kind %s", name)
		}
	}
}

func TestRewrites(t *testing.T) {
	for _, c := range []struct {
		asset  sample
		target pack.Target
		want   string
	}{
		{asset: sampler, target: pack.Current, want: "{'kind':'sampler','magFilter':'linear'}"},
		{asset: child, target: pack.Current, want: "{'kind':'material','parent':0,'values':{'metallic':0}}"},
		{
			asset:  child.with(":0}", ":0,'aTexture':1}"),
			target: pack.Studio,
			want:   "'parameters':[],'parent':0,'values':{'metallic':0,'aTexture':{'texture':1}}",
		},
		{
			asset:  material.with("'texture':0", "'texture':'$UPPER'"),
			target: pack.Current,
			want:   "{'texture':'$1','sampler':'$2'}",
		},
		{asset: tileset, target: pack.Current, want: "'atlases':['$1','$2']"},
		{asset: audio, target: pack.Current, want: "'mediaType':'audio/ogg'"},
	} {
		asset, diagnostics := c.asset.lower(c.target)
		if got := asset.Payload.JSON(); len(diagnostics) > 0 || !strings.Contains(got, spelling.Replace(c.want)) {
			t.Errorf("got %s %s, want %s", got, diagnostics.Text(), c.want)
		}
	}
}

func TestAFontsSamplerJoinsItsRefs(t *testing.T) {
	asset, _ := font.with("$2", "$3").lower(pack.Studio)
	if len(asset.Refs) != 3 || asset.Refs[2].Kinds != kind.Sampler {
		t.Errorf("got the refs %+v", asset.Refs)
	}
}

func FuzzLower(f *testing.F) {
	for _, r := range rules {
		c := r.asset
		var artifact pack.Artifact
		if len(c.artifacts) > 0 {
			artifact = c.artifacts[0]
		}
		if len(c.payload) < 1000 {
			f.Add(c.kind, spelling.Replace(c.payload), artifact.Key, artifact.Data)
		}
	}
	f.Fuzz(func(t *testing.T, name, payload, key string, data []byte) {
		if _, err := jsondoc.Parse([]byte(spelling.Replace(payload))); err != nil {
			return
		}
		for _, target := range []pack.Target{pack.Current, pack.Studio} {
			asset, _ := sample{kind: name, payload: payload}.artifact(key, "audio/x", string(data)).lower(target)
			if _, err := jsondoc.Parse([]byte(asset.Payload.JSON())); err != nil {
				t.Errorf("lowering broke the payload: %v", err)
			}
		}
	})
}
