package script

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// produce declares the outputs of a build, and turns each into an asset.
func (r *run) produce(ctx context.Context, outputs *authored.Object) ([]pack.Asset, error) {
	for _, b := range r.definition.bindings {
		r.bind(b, outputs)
	}
	declared := r.declareOutputs(outputs)
	if r.failed() {
		return nil, nil
	}
	r.Declare(func(d *pack.Declaration) { d.Assets = declared })

	sources := map[pack.GUID]*authored.Object{}
	for _, output := range declared {
		sources[output.GUID] = outputs.Object(output.SourceKey)
	}
	assets, err := r.produceEach(ctx, declared, sources)
	if err != nil || len(assets) < len(declared) {
		return assets, err
	}
	r.checkExternal(assets, sources)
	r.attachMeta(declared, assets)
	return assets, nil
}

// produceEach returns the assets of those outputs that have no fault.
func (r *run) produceEach(
	ctx context.Context, declared []pack.Declared, sources map[pack.GUID]*authored.Object,
) ([]pack.Asset, error) {
	var interruption error
	kinds := kind.Context{
		Target:     r.Target,
		Components: r.definition.components,
		Sibling:    func(guid pack.GUID) *authored.Object { return sources[guid] },
		Path:       func() string { return r.PathOf(r.lineage.scriptID) },
		Read:       r.AssetReader(&interruption),
	}
	var assets []pack.Asset
	for i, output := range declared {
		asset, ok, err := r.Produce(ctx, kinds, &declared[i], sources[output.GUID], nil)
		if err != nil {
			return nil, err
		}
		if ok {
			assets = append(assets, asset)
		}
	}
	return assets, interruption
}

// declareOutputs gives each output its GUID and kind, in the order of the source keys.
func (r *run) declareOutputs(outputs *authored.Object) (declared []pack.Declared) {
	for _, key := range slices.Sorted(slices.Values(outputs.Names())) {
		output := r.identify(key, outputs.Get(key))
		output.SourceKey = strings.Clone(key) // A manifest must not keep the whole frame in memory.
		output.SourceIndex = len(declared)
		output.Cooked = true
		output.At = r.Checker.Anchor
		declared = append(declared, output)
	}
	for _, key := range slices.Sorted(maps.Keys(r.definition.promised)) {
		if !outputs.Has(key) {
			r.report(outputFault(key, "an asset, since assets declares it", "none").
				Saying("build must return the output %q, since assets declares it", key))
		}
	}
	return declared
}

// identify returns the GUID, the kind and the name of one output. Schema 1.0.0 has promised them, and schema 2.0.0
// derives the GUID from the source key.
func (r *run) identify(key string, value any) pack.Declared {
	kindName := authored.As[*authored.Object](value).Text("kind")
	if kindName == "" {
		r.report(outputFault(key, "an asset with a kind", authored.Describe(value)))
		return pack.Declared{}
	}
	if r.definition.promised == nil {
		guid, isKey := pack.Derive(r.definition.packageID, key)
		if !isKey {
			quoted := strconv.Quote(key)
			r.report(pack.Fault(pack.CodeSourceKey, "an output of build", wording.SourceKeyForm, quoted, "rename it"))
		}
		return pack.Declared{GUID: guid, Kind: strings.Clone(kindName)}
	}
	promised, isPromised := r.definition.promised[key]
	if !isPromised {
		r.report(outputFault(key, "only the keys that assets declares", "an undeclared one").
			Saying("build returned the output %q, which assets does not declare", key))
	} else if promised.Kind != kindName {
		r.report(outputFault(key, "the declared kind, "+promised.Kind, kindName).
			Saying("the output %q is of kind %s, but assets declares it as %s", key, kindName, promised.Kind))
	}
	return promised
}

func outputFault(key, expected, actual string) *pack.Diagnostic {
	subject := "the output " + strconv.Quote(key)
	return pack.Fault(diag.OutputInvalid, subject, expected, actual, "correct what build returns")
}

// checkExternal holds schema 1.0.0 to its promise that it uses exactly its externalAssets.
func (r *run) checkExternal(assets []pack.Asset, own map[pack.GUID]*authored.Object) {
	external := r.definition.external
	if external == nil {
		return
	}
	used := maps.Clone(r.assetsRead)
	for _, asset := range assets {
		for _, ref := range asset.Refs {
			used[ref.GUID] = true
		}
	}
	mismatch := func(expected, actual string) *pack.Diagnostic {
		const hint = "list exactly the other declarations' assets that build reads or refers to"
		return pack.Fault(diag.ExternalAssets, "externalAssets", expected, actual, hint)
	}
	for _, guid := range sortedGUIDs(used) {
		_, isListed := external[guid]
		if !isListed && own[guid] == nil {
			r.report(mismatch("an entry for "+guid.String(), "none").
				Saying("build uses %s, which externalAssets does not list", guid))
		}
	}
	for _, guid := range sortedGUIDs(external) {
		if !used[guid] {
			r.report(mismatch("only assets that are used", external[guid]+", which is not").
				Saying("externalAssets lists %s, which build does not use", external[guid]))
		}
	}
}

func sortedGUIDs[V any](set map[pack.GUID]V) []pack.GUID {
	return slices.SortedFunc(maps.Keys(set), pack.GUID.Compare)
}

// keyLiteral matches a word of a script that could be a source key, in quotes or before a colon.
var keyLiteral = regexp.MustCompile("[\"'`{,\\s]([a-z0-9][a-z0-9._/-]*)[\"'`:]")

// likelyOutputs guesses, from the words of a script that failed, the GUIDs that it would have made. The guess has one
// use: a ref to such a GUID is not reported as dangling, which would bury the script's own error.
func (r *run) likelyOutputs() []pack.GUID {
	likely := map[pack.GUID]bool{}
	for _, output := range r.definition.promised {
		likely[output.GUID] = true
	}
	for _, match := range keyLiteral.FindAllSubmatch(r.lineage.script, -1) {
		guid, _ := pack.Derive(r.definition.packageID, string(match[1]))
		likely[guid] = true
	}
	return sortedGUIDs(likely)
}
