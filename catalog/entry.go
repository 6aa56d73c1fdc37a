package catalog

import (
	"path"
	"strings"

	"github.com/packcook/packcook/pack"
)

// A Lifecycle says whether a row's asset is cooked.
type Lifecycle string

// An asset is Missing until it is cooked, and then Current or Failed.
const (
	Current Lifecycle = "current"
	Missing Lifecycle = "missing"
	Failed  Lifecycle = "failed"
)

// An Entry is one row of the catalog.
type Entry struct {
	*pack.Declared
	Lifecycle Lifecycle
	Source    *Source
	// Body is nil for an asset that is not Current, except in a dev server, which gives every row a URL.
	Body *Body

	// The next three fields are set only if the asset is Current.

	Digest  *pack.SHA256 // of the asset's text in its body
	Refs    []pack.Ref
	Receipt string // a file name, or "" for an asset that ships as authored

	// LastKnownGood names the body in which a dev server last published an asset that is now Failed.
	LastKnownGood string
	// LastPublication is the JSON of the publication that went with that body, if the target has any. The row keeps it.
	LastPublication string
}

// A Source is the declaration that some rows come from, at its place in a project.
type Source struct {
	*pack.Declaration
	// Path is that of the declaration file.
	Path string
	// SourcePath is that of the file which rows name: a Pack or a script itself, or the source of a sidecar.
	SourcePath string

	Target pack.Target
	// The URL of each file is Base, pack.AssetsDir and the file's name. With no Base it is relative to the index.
	Base string

	// Profile is that of the build, if it has one. OwnSettings is the JSON of a sidecar's importSettings.
	Profile     string
	OwnSettings string

	// Fingerprint and Inputs are set only if the declaration is cooked.
	Fingerprint pack.Digest
	Inputs      Inputs

	// Revision is nil in a static build.
	Revision *Revision
}

// Inputs split a fingerprint by what a person would call the cause of a change.
type Inputs struct {
	ProducerVersion string
	// Loader is the target, with "+" and the name of each loader feature that the cook was given.
	Loader string
	// Source is the digest of the file at SourcePath.
	Source *pack.Digest
	// Settings is the digest of the declaration file, if that is not the source.
	Settings *pack.Digest
	// Rules covers the import settings that rules and the profile have added, if they have added any.
	Rules *pack.Digest
	// Dependency covers whatever else the cook read, if it read anything.
	Dependency *pack.Digest
	// Assets are those whose content the cook read.
	Assets []AssetRead
}

// An AssetRead is another declaration's asset, as a cook found it.
type AssetRead struct {
	GUID   pack.GUID
	Digest pack.SHA256
}

// A Revision is what a dev server says about the history of a declaration.
type Revision struct {
	// Generation rises each time that the declaration's assets are published anew.
	Generation int
	// ObservedAt is a time in milliseconds. A replica takes a changed row only if this has risen.
	ObservedAt     int64
	Digest, RootID string
	// Failure says why the declaration's import failed, if it did.
	Failure pack.Diagnostics
}

// A Body is one Pack v2 file.
type Body struct {
	File string
	// Entries are the rows of its assets.
	Entries []*Entry
	// The digests are those that the file states.
	Digest, OutputSetDigest *pack.SHA256
}

// DisplayName is the row's name. The engine of studio-0.3 names a lone asset after its file, whatever it declares.
func (e *Entry) DisplayName() string {
	isLoneInStudio := e.Source.Target == pack.Studio && len(e.Source.Assets) == 1
	if e.Name == "" || isLoneInStudio {
		return path.Base(e.Source.SourcePath)
	}
	return e.Name
}

// PackageURL locates the row's body. It is "" if there is none.
func (e *Entry) PackageURL() string {
	if e.Body == nil {
		return ""
	}
	return e.Source.URL(e.Body.File)
}

// URL locates one of the declaration's shipped files.
func (s *Source) URL(file string) string {
	separator := "/"
	if s.Base == "" || strings.HasSuffix(s.Base, "/") {
		separator = ""
	}
	return s.Base + separator + pack.AssetsDir + "/" + file
}
