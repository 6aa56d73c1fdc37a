package producer

import "github.com/packcook/packcook/pack"

// An Importer is a Producer that can say what a source file holds without cooking it. That lets `packcook import`
// write its sidecars, and lets Bazel give each of its cooks its own files and no others.
type Importer interface {
	Producer
	// Extensions are the lowercase endings of the files that it takes, with their dots.
	Extensions() []string
	// Outline describes a source, which its sidecar refers to as name.
	Outline(name string, source []byte) (Outline, error)
}

// A SelfContained Importer cooks from a sidecar and its source, and never reads another file. Saying so is optional.
// It spares Bazel's inventory reading each source for its Outline, and running again when one is edited.
type SelfContained interface {
	// SelfContained only marks the importer, and is never called.
	SelfContained()
}

// A Signer is an Importer whose sources hold several objects, and which can tell those apart by their content.
// That lets `packcook import` keep the GUID of an object that was renamed, or that changed places with a namesake.
// Only that command asks, so Outline can stay cheap.
type Signer interface {
	// Signatures returns a digest for each of the outline's SubAssets, in their order. A signature covers what the
	// object is, and neither its name nor its position, nor how the file lays it out. The zero digest stands for
	// an object whose content says nothing or cannot be read. read returns one of the outline's Files.
	Signatures(name string, source []byte, read func(ref string) ([]byte, error)) ([]pack.Digest, error)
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
	// Name is what the artist called the object, if anything.
	Name string
	// Key identifies the object from one export to the next. A source's only object needs none. It is "kind:name",
	// or "kind" where there is no name. Objects that would share a key add "@clue" to it, or else "#2", "#3" and so on.
	Key string
	// OtherKeys are keys that the object may have had in an earlier export, best first. The last is its plain key,
	// which it would have if no other object shared its name.
	OtherKeys []string
	// OtherKinds are those that a sidecar may give the only object of a source instead.
	OtherKinds []string
}
