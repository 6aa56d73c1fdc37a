// Package diag names the codes of packcook's diagnostics. docs/errors.md gives the repair for each.
//
// A code's text is stable, and is what users and hosts compare. The few codes that the parser of declarations gives
// are in pack.
package diag

import "github.com/packcook/packcook/pack"

// Faults of a declaration.
const (
	OrphanMeta      pack.Code = "pack-orphan-meta"
	SidecarOutdated pack.Code = "sidecar-outdated"
	SidecarUnclear  pack.Code = "sidecar-identity-unclear"
	SidecarWrite    pack.Code = "sidecar-write-failed"
	MigrationNeeded pack.Code = "migration-needed"
	MigrationFailed pack.Code = "migration-failed"
	UnknownPath     pack.Code = "pack-unknown-path"
	PathRefused     pack.Code = "pack-malformed-path-ref"
)

// Faults of a cook.
const (
	ImporterMissing  pack.Code = "importer-not-registered"
	ImportSettings   pack.Code = "import-settings-invalid"
	NotBuiltIn       pack.Code = "import-feature-not-built-in"
	ImportIncomplete pack.Code = "import-produced-no-assets"
	GUIDMismatch     pack.Code = "guid-mismatch"
	SourceUnreadable pack.Code = "source-read-failed"
	SourceInvalid    pack.Code = "source-validation-failed"
	ImageDecode      pack.Code = "image-decode-failed"
	ImageFormat      pack.Code = "image-format-unsupported"
	ImageSize        pack.Code = "image-dimension-out-of-bounds"
	HDRDecode        pack.Code = "image-hdr-decode-failed"
	NativeCook       pack.Code = "native-cook-failed"
	PayloadMismatch  pack.Code = "payload-schema-mismatch"
	RefIndex         pack.Code = "payload-ref-index-out-of-range"
)

// Faults of a script, an instance or a plugin.
const (
	ScriptFailed   pack.Code = "pack-source-load-failed"
	ModuleMissing  pack.Code = "pack-module-not-found"
	Definition     pack.Code = "pack-source-definition-invalid"
	Parameter      pack.Code = "pack-parameter-invalid"
	OutputInvalid  pack.Code = "pack-source-output-invalid"
	ExternalAssets pack.Code = "pack-source-external-closure-mismatch"
	AssetNotFound  pack.Code = "asset-not-found"
	ContentCycle   pack.Code = "pack-content-dependency-stalled"
	ParentMissing  pack.Code = "pack-parent-not-found"
	ParentCycle    pack.Code = "pack-parent-cycle"
	ParentPlain    pack.Code = "pack-parent-has-no-parameters"
	ShaderTwice    pack.Code = "shader-module-id-duplicate"
	PluginFailed   pack.Code = "plugin-failed"
)

// Faults of a glTF file.
const (
	GLTFHeader    pack.Code = "gltf-malformed-header"
	GLTFVersion   pack.Code = "gltf-version-unsupported"
	GLTFExtension pack.Code = "gltf-extension-unsupported"
	GLTFBounds    pack.Code = "gltf-buffer-out-of-bounds"
	GLTFAccessor  pack.Code = "gltf-accessor-type-mismatch"
	GLTFInvalid   pack.Code = "gltf-document-invalid"
	GLTFTooLarge  pack.Code = "gltf-too-large"
	GLTFPastLimit pack.Code = "gltf-past-engine-limit"
)

// Faults of a model in another format.
const (
	ModelInvalid   pack.Code = "model-invalid"
	ModelTooLarge  pack.Code = "model-too-large"
	ModelPastLimit pack.Code = "model-past-engine-limit"
)

// Warnings about a model in another format.
const (
	ModelFileMissing pack.Code = "model-file-missing"
	ModelDropped     pack.Code = "model-feature-dropped"
	ModelRepaired    pack.Code = "model-fault-repaired"
)

// Faults of a font or an IES file.
const (
	FontFormat    pack.Code = "unsupported-font-format"
	FontInvalid   pack.Code = "font-source-invalid"
	FontAtlasFull pack.Code = "font-atlas-full"
	FontGlyphs    pack.Code = "font-glyph-missing"
	IESInvalid    pack.Code = "ies-source-invalid"
)

// Faults of the catalog as a whole.
const (
	GUIDCollision  pack.Code = "pack-guid-collision"
	Cycle          pack.Code = "pack-cyclic-reference"
	RefMissing     pack.Code = "pack-output-reference-missing"
	RefKind        pack.Code = "pack-output-reference-kind-mismatch"
	SlotColorSpace pack.Code = "material-texture-color-space"
)

// Faults of the build's surroundings.
const (
	Usage         pack.Code = "cli-parse-error"
	ConfigInvalid pack.Code = "config-invalid"
	RootMissing   pack.Code = "root-missing"
	ScanFailed    pack.Code = "catalog-scan-failed"
	OutputInRoot  pack.Code = "output-inside-root"
	IndexTooLarge pack.Code = "index-too-large"
	OutputFailed  pack.Code = "output-write-failed"
	Interrupted   pack.Code = "build-interrupted"

	CommitFailed    pack.Code = "commit-failed"
	StaleGeneration pack.Code = "stale-generation"
	Readiness       pack.Code = "producer-readiness-invalid"
)

// Warnings.
const (
	ValueMissing   pack.Code = "material-value-missing"
	GUIDNotInRefs  pack.Code = "payload-guid-not-in-refs"
	GLTFDropped    pack.Code = "gltf-feature-dropped"
	GLTFRepaired   pack.Code = "gltf-fault-repaired"
	GUIDDropped    pack.Code = "sidecar-guid-dropped"
	FeatureDropped pack.Code = "pack-output-feature-dropped"
	ScriptSlow     pack.Code = "pack-source-slow"
	Console        pack.Code = "console"
	ArtUnsupported pack.Code = "art-format-unsupported"
	ArtUnused      pack.Code = "art-not-imported"
	ArtPassedOver  pack.Code = "art-passed-over"
	OutsideRoots   pack.Code = "declaration-outside-roots"
	RootEmpty      pack.Code = "root-empty"
	SymlinkIgnored pack.Code = "symlink-ignored"
	CacheDegraded  pack.Code = "build-cache-degraded"
	RemoteDegraded pack.Code = "remote-cache-degraded"
)

// Codes about a release.
const (
	CatalogInvalid  pack.Code = "catalog-invalid"
	BodyInvalid     pack.Code = "asset-package-invalid"
	ArtifactMissing pack.Code = "asset-artifact-missing"
	ArtifactDamaged pack.Code = "asset-artifact-integrity-mismatch"
	ReceiptInvalid  pack.Code = "asset-evidence-receipt-conflict"
	Stale           pack.Code = "asset-stale"
	NotCooked       pack.Code = "asset-not-cooked"
	SourceUnknown   pack.Code = "asset-source-unknown"
	RecookDiffers   pack.Code = "asset-recook-differs"
	CopyDamaged     pack.Code = "precompressed-copy-damaged"
	OverBudget      pack.Code = "release-over-budget"
	GUIDLost        pack.Code = "release-guid-lost"
)
