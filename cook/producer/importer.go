package producer

// An Importer is a Producer that can say what a source file holds without cooking it. That lets `packcook import`
// write its sidecars, and lets Bazel give each of its cooks its own files and no others.
type Importer interface {
	Producer
	// Extensions are the lowercase endings of the files that it takes, with their dots.
	Extensions() []string
	// Outline describes a source, which its sidecar refers to as name.
	Outline(name string, source []byte) (Outline, error)
}

// An Outline is what a source file holds.
type Outline struct {
	SubAssets []SubAsset
	// Settings are the importSettings of a new sidecar.
	Settings map[string]any
	// Compressible says that the setting compressionMode applies to the source. Settings is then not nil.
	Compressible bool
	// Files are the refs that a cook of the source may Read.
	Files []string
	// Explore says that the settings may name more files, which a job that is Exploring reads.
	Explore bool
}

// A SubAsset is one object of a source.
type SubAsset struct {
	Kind string
	// Index is the object's position among those of its kind.
	Index int
	// Key identifies the object from one export to the next. A source's only object needs none.
	Key string
	// OtherKeys are keys that the object may have had in an earlier export, best first.
	OtherKeys []string
}
