package script

import (
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// attachMeta ships the package's Meta, which is the sidecar that the engine's tools would write for it. The engine
// looks for it among the artifacts of the output with the smallest GUID.
func (r *run) attachMeta(declared []pack.Declared, assets []pack.Asset) {
	var owner *pack.Asset
	for i := range assets {
		// The loader of a UI would take the Meta for a companion, and refuse it.
		if declared[i].Kind != kind.UI && (owner == nil || assets[i].GUID.Compare(owner.GUID) < 0) {
			owner = &assets[i]
		}
	}
	if owner == nil {
		return
	}
	owner.Artifacts = append(owner.Artifacts, pack.Artifact{
		Key:       "scriptable-pack.meta.json",
		MediaType: "application/json",
		Data:      append(authored.JSON(r.meta(declared)), '\n'),
	})
}

// meta returns the package's Meta. Its members are shipped in the order in which they are set here.
func (r *run) meta(declared []pack.Declared) *authored.Object {
	d := r.definition
	external := []any{}
	for _, guid := range sortedGUIDs(d.external) {
		external = append(external, authored.NewObject("alias", d.external[guid], "guid", guid))
	}
	subAssets := []any{}
	for _, output := range declared {
		subAssets = append(subAssets, subAssetOf(output))
	}

	meta := authored.NewObject("schemaVersion", "1.0.0", "kind", "external-asset-package", "packageId", d.packageID)
	if name := d.source.Get("name"); name != nil {
		meta.Set("name", name)
	}
	meta.Set("importer", "pack-ts")
	meta.Set("source", r.Name())
	meta.Set("importSettings", authored.NewObject("contractVersion", "1.0.0", "externalAssets", external))
	meta.Set("subAssets", subAssets)
	return meta
}

func subAssetOf(output pack.Declared) *authored.Object {
	subAsset := authored.NewObject(
		"guid", output.GUID,
		"sourceIndex", output.SourceIndex,
		"sourceKey", output.SourceKey,
		"kind", output.Kind,
	)
	if output.Name != "" {
		subAsset.Set("name", output.Name)
	}
	return subAsset
}
