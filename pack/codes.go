package pack

// A Code is the stable name of a kind of diagnostic. docs/errors.md gives the
// repair for each.
type Code string

// Faults of a declaration.
const (
	CodeMalformedPack   Code = "pack-malformed-pack"
	CodeMalformedMeta   Code = "pack-malformed-meta"
	CodeOrphanMeta      Code = "pack-orphan-meta"
	CodeSidecarOutdated Code = "sidecar-outdated"
	CodeSidecarUnclear  Code = "sidecar-identity-unclear"
	CodeSidecarWrite    Code = "sidecar-write-failed"
	CodeUnknownPath     Code = "pack-unknown-path"
	CodePathRefused     Code = "pack-malformed-path-ref"
	CodeSourceKey       Code = "pack-source-key-invalid"
)

// Faults of a cook.
const (
	CodeImporterMissing  Code = "importer-not-registered"
	CodeImportSettings   Code = "import-settings-invalid"
	CodeImportInternal   Code = "import-internal-error"
	CodeImportIncomplete Code = "import-produced-no-assets"
	CodeGUIDMismatch     Code = "guid-mismatch"
	CodeSourceUnreadable Code = "source-read-failed"
	CodeSourceInvalid    Code = "source-validation-failed"
	CodeImageDecode      Code = "image-decode-failed"
	CodeImageFormat      Code = "image-format-unsupported"
	CodeImageSize        Code = "image-dimension-out-of-bounds"
	CodeHDRDecode        Code = "image-hdr-decode-failed"
	CodeNativeCook       Code = "native-cook-failed"
	CodePayloadMismatch  Code = "payload-schema-mismatch"
	CodeRefIndex         Code = "payload-ref-index-out-of-range"
)

// Faults of a script, an instance or a plugin.
const (
	CodeScriptFailed   Code = "pack-source-load-failed"
	CodeModuleMissing  Code = "pack-module-not-found"
	CodeDefinition     Code = "pack-source-definition-invalid"
	CodeParameter      Code = "pack-parameter-invalid"
	CodeOutputInvalid  Code = "pack-source-output-invalid"
	CodeExternalAssets Code = "pack-source-external-closure-mismatch"
	CodeAssetNotFound  Code = "asset-not-found"
	CodeContentCycle   Code = "pack-content-dependency-stalled"
	CodeParentMissing  Code = "pack-parent-not-found"
	CodeParentCycle    Code = "pack-parent-cycle"
	CodeParentPlain    Code = "pack-parent-has-no-parameters"
	CodeShaderTwice    Code = "shader-module-id-duplicate"
	CodePluginFailed   Code = "plugin-failed"
)

// Faults of a glTF file.
const (
	CodeGLTFHeader    Code = "gltf-malformed-header"
	CodeGLTFVersion   Code = "gltf-version-unsupported"
	CodeGLTFExtension Code = "gltf-extension-unsupported"
	CodeGLTFBounds    Code = "gltf-buffer-out-of-bounds"
	CodeGLTFAccessor  Code = "gltf-accessor-type-mismatch"
	CodeGLTFInvalid   Code = "gltf-document-invalid"
	CodeGLTFTooLarge  Code = "gltf-too-large"
	CodeGLTFPastLimit Code = "gltf-past-engine-limit"
)

// Faults of a font or an IES file.
const (
	CodeFontFormat    Code = "unsupported-font-format"
	CodeFontInvalid   Code = "font-source-invalid"
	CodeFontAtlasFull Code = "font-atlas-full"
	CodeFontGlyphs    Code = "font-glyph-missing"
	CodeIESInvalid    Code = "ies-source-invalid"
)

// Faults of the catalog as a whole.
const (
	CodeGUIDCollision  Code = "pack-guid-collision"
	CodeCycle          Code = "pack-cyclic-reference"
	CodeRefMissing     Code = "pack-output-reference-missing"
	CodeRefKind        Code = "pack-output-reference-kind-mismatch"
	CodeSlotColorSpace Code = "material-texture-color-space"
)

// Faults of the build's surroundings.
const (
	CodeUsage         Code = "cli-parse-error"
	CodeConfigInvalid Code = "config-invalid"
	CodeRootMissing   Code = "root-missing"
	CodeScanFailed    Code = "catalog-scan-failed"
	CodeOutputInRoot  Code = "output-inside-root"
	CodeIndexTooLarge Code = "index-too-large"
	CodeOutputFailed  Code = "output-write-failed"
	CodeInterrupted   Code = "build-interrupted"

	CodeCommitFailed    Code = "commit-failed"
	CodeStaleGeneration Code = "stale-generation"
	CodeReadiness       Code = "producer-readiness-invalid"
)

// Warnings.
const (
	CodeValueMissing   Code = "material-value-missing"
	CodeGUIDNotInRefs  Code = "payload-guid-not-in-refs"
	CodeGLTFDropped    Code = "gltf-feature-dropped"
	CodeGLTFRepaired   Code = "gltf-fault-repaired"
	CodeGUIDDropped    Code = "sidecar-guid-dropped"
	CodeFeatureDropped Code = "pack-output-feature-dropped"
	CodeScriptSlow     Code = "pack-source-slow"
	CodeConsole        Code = "console"
	CodeArtUnsupported Code = "art-format-unsupported"
	CodeArtUnused      Code = "art-not-imported"
	CodeRootEmpty      Code = "root-empty"
	CodeSymlinkIgnored Code = "symlink-ignored"
	CodeCacheDegraded  Code = "build-cache-degraded"
	CodeRemoteDegraded Code = "remote-cache-degraded"
)

// Codes about a release.
const (
	CodeCatalogInvalid  Code = "catalog-invalid"
	CodeBodyInvalid     Code = "asset-package-invalid"
	CodeArtifactMissing Code = "asset-artifact-missing"
	CodeArtifactDamaged Code = "asset-artifact-integrity-mismatch"
	CodeReceiptInvalid  Code = "asset-evidence-receipt-conflict"
	CodeStale           Code = "asset-stale"
	CodeNotCooked       Code = "asset-not-cooked"
	CodeSourceUnknown   Code = "asset-source-unknown"
	CodeRecookDiffers   Code = "asset-recook-differs"
	CodeCopyDamaged     Code = "precompressed-copy-damaged"
	CodeOverBudget      Code = "release-over-budget"
	CodeGUIDLost        Code = "release-guid-lost"
)
