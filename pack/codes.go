package pack

// A Code is the stable name of a kind of diagnostic. docs/errors.md gives the
// repair for each.
type Code string

// The codes that this package gives.
const (
	CodeMalformedPack  Code = "pack-malformed-pack"
	CodeMalformedMeta  Code = "pack-malformed-meta"
	CodeSourceKey      Code = "pack-source-key-invalid"
	CodeImportInternal Code = "import-internal-error"
)
