package script

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// produce declares the outputs of a build, and turns each into an asset.
func (r *run) produce(ctx context.Context, outputs *authored.Object) ([]pack.Asset, error) {
	for _, b := range r.definition.bindings {
		r.apply(b, outputs)
	}
	declared := r.declare(outputs)
	if r.Checker.Diagnostics.Blocked() {
		return nil, nil
	}
	r.Declare(func(d *pack.Declaration) { d.Assets = declared })
	siblings := map[pack.GUID]*authored.Object{}
	for _, d := range declared {
		siblings[d.GUID] = outputs.Object(d.SourceKey)
	}
	var assets []pack.Asset
	var interruption error
	c := kind.Context{
		Target: r.Target, Components: r.definition.components,
		Sibling: func(guid pack.GUID) *authored.Object { return siblings[guid] }, Read: r.AssetReader(&interruption),
	}
	for _, d := range declared {
		asset, ok, err := r.Produce(ctx, c, &d, siblings[d.GUID], nil)
		if err != nil {
			return nil, err
		} else if ok {
			assets = append(assets, asset)
		}
	}
	if interruption != nil || len(assets) < len(declared) {
		return assets, interruption
	}
	r.checkExternal(assets, siblings)
	r.attachMeta(declared, assets)
	return assets, nil
}

func (r *run) badOutput(key, expected, actual string) {
	r.Checker.Add(pack.Fault(pack.CodeOutputInvalid, "the output "+strconv.Quote(key), expected, actual, "correct what build returns"), r.Checker.Anchor)
}

func (r *run) declare(outputs *authored.Object) (declared []pack.Declared) {
	d := r.definition
	for _, key := range slices.Sorted(slices.Values(outputs.Names())) {
		output := pack.Declared{Kind: strings.Clone(outputs.Object(key).Text("kind"))}
		var valid bool
		if output.GUID, valid = pack.Derive(d.packageID, key); output.Kind == "plugin" && d.source.Get("plugins") != true {
			continue // as in the engine
		}
		switch promised, listed := d.declared[key]; {
		case output.Kind == "":
			r.badOutput(key, "an asset with a kind", authored.Describe(outputs.Get(key)))
		case d.declared == nil && !valid:
			r.Checker.Add(pack.Fault(pack.CodeSourceKey, "an output of build", pack.SourceKeyForm, strconv.Quote(key), "rename it"), r.Checker.Anchor)
		case d.declared == nil:
		case !listed:
			r.badOutput(key, "only the keys that assets declares", "an undeclared one")
		case promised.Kind != output.Kind:
			r.badOutput(key, "the declared kind, "+promised.Kind, output.Kind)
		default:
			output = promised
		}
		output.SourceKey, output.SourceIndex, output.Cooked, output.At = strings.Clone(key), len(declared), true, r.Checker.Anchor
		declared = append(declared, output)
	}
	for _, key := range slices.Sorted(maps.Keys(d.declared)) {
		if !outputs.Has(key) {
			r.badOutput(key, "an asset, since assets declares it", "none")
		}
	}
	return declared
}

// checkExternal holds schema 1.0.0 to its promise: it uses exactly its externalAssets.
func (r *run) checkExternal(assets []pack.Asset, own map[pack.GUID]*authored.Object) {
	if r.definition.external == nil {
		return
	}
	used := maps.Clone(r.read)
	for _, asset := range assets {
		for _, ref := range asset.Refs {
			used[ref.GUID] = true
		}
	}
	mismatch := func(expected, actual string) {
		r.Checker.Add(pack.Fault(pack.CodeExternalAssets, "externalAssets", expected, actual, "list exactly the other declarations' assets that build reads or refers to"), r.Checker.Anchor)
	}
	for _, guid := range slices.SortedFunc(maps.Keys(used), pack.GUID.Compare) {
		if _, listed := r.definition.external[guid]; !listed && own[guid] == nil {
			mismatch("an entry for "+guid.String(), "none")
		}
	}
	for _, guid := range slices.SortedFunc(maps.Keys(r.definition.external), pack.GUID.Compare) {
		if !used[guid] {
			mismatch("only assets that are used", r.definition.external[guid]+", which is not")
		}
	}
}

// attachMeta gives the output with the smallest GUID the package's canonical Meta.
func (r *run) attachMeta(declared []pack.Declared, assets []pack.Asset) {
	if len(assets) == 0 {
		return
	}
	d, subAssets, external := r.definition, []any{}, []any{}
	for _, output := range declared {
		subAsset := authored.NewObject("guid", output.GUID, "sourceIndex", output.SourceIndex, "sourceKey", output.SourceKey, "kind", output.Kind)
		if subAssets = append(subAssets, subAsset); output.Name != "" {
			subAsset.Set("name", output.Name)
		}
	}
	for _, guid := range slices.SortedFunc(maps.Keys(d.external), pack.GUID.Compare) {
		external = append(external, authored.NewObject("alias", d.external[guid], "guid", guid))
	}
	meta := authored.NewObject("schemaVersion", "1.0.0", "kind", "external-asset-package", "packageId", d.packageID, "name", d.source.Get("name"),
		"importer", "pack-ts", "source", r.Name(), "importSettings", authored.NewObject("contractVersion", "1.0.0", "externalAssets", external), "subAssets", subAssets)
	if meta.Get("name") == nil {
		meta.Take("name")
	}
	first := &assets[0]
	for i := range assets {
		if assets[i].GUID.Compare(first.GUID) < 0 {
			first = &assets[i]
		}
	}
	first.Artifacts = append(first.Artifacts, pack.Artifact{Key: "scriptable-pack.meta.json", MediaType: "application/json", Data: append(authored.JSON(meta), '\n')})
}

var keyLiteral = regexp.MustCompile("[\"'`{,\\s]([a-z0-9][a-z0-9._/-]*)[\"'`:]")

// likelyOutputs guesses, from the words in a script that failed, the GUIDs that
// it would have made. They only sharpen diagnostics: a ref to one is not called
// dangling, and a cycle of reads can be named.
func (r *run) likelyOutputs() (guids []pack.GUID) {
	for _, output := range r.definition.declared {
		guids = append(guids, output.GUID)
	}
	for _, match := range keyLiteral.FindAllSubmatch(r.script, -1) {
		guid, _ := pack.Derive(r.definition.packageID, string(match[1]))
		guids = append(guids, guid)
	}
	slices.SortFunc(guids, pack.GUID.Compare)
	return slices.Compact(guids)
}
