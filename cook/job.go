package cook

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"github.com/packcook/packcook/internal/parallel"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/kind"
)

// A Job is one declaration being cooked. Whatever it reads through the job
// becomes part of the cache key, even if it is absent; the error is then an
// fs.ErrNotExist. Reads are safe for concurrent use. Do not change their bytes.
type Job struct {
	Target   pack.Target
	Document *pack.Document
	// Source is the content of the file that a sidecar describes.
	Source []byte
	// Checker collects the job's faults and warnings.
	Checker *pack.Checker
	// Exploring is set when only the reads matter: the producer should read what
	// a cook would, and Declare, but may skip the work and return no assets.
	Exploring bool

	reader   *reader
	memory   *reservation
	manifest *pack.Manifest
	notices  pack.Diagnostics
}

// Read returns a file named relative to the declaration.
func (j *Job) Read(ref string) ([]byte, error) { return j.Folder(pack.GUID{}).Read(ref) }

// ReadAsset returns another declaration's asset, in the form that a script writes.
func (j *Job) ReadAsset(guid pack.GUID) (*authored.Object, error) {
	if err := j.reader.read(pack.Read{Kind: pack.ReadAsset, Ref: guid.String()}).err; err != nil {
		return nil, err
	}
	shelved, _ := j.reader.Library.asset(guid)
	asset, err := shelved.Unpack(shelved.position, shelved.open)
	if err != nil {
		return nil, Transient{err}
	}
	return kind.Raise(shelved.Assets[shelved.position].Kind, asset), nil
}

// AssetReader is ReadAsset for a kind.Context. It keeps in interruption an error that Produce must return.
func (j *Job) AssetReader(interruption *error) func(pack.GUID) *authored.Object {
	return func(guid pack.GUID) *authored.Object {
		asset, err := j.ReadAsset(guid)
		if Retryable(err) {
			*interruption = err
		}
		return asset
	}
}

// ReadPackage returns the declaration that has a packageId.
func (j *Job) ReadPackage(packageID pack.GUID) (*pack.Document, error) {
	found := j.reader.read(pack.Read{Kind: pack.ReadPackage, Ref: packageID.String()})
	if found.err != nil {
		return nil, found.err
	}
	return pack.ParseDeclaration(path.Base(found.path), found.Data), nil
}

// Name returns the declaration's file name.
func (j *Job) Name() string { return j.reader.read(pack.Read{Kind: pack.ReadName}).path }

// A Location is where a declaration is in its project and in the output.
type Location struct {
	SourcePath string
	// URL starts those of the declaration's files.
	URL string
}

// Location does not enter the key. If the result then depends on it, call UseLocation.
func (j *Job) Location() Location {
	return Location{j.reader.of.SourcePath, pack.URL(j.reader.Base, j.reader.of.Folder, "")}
}

// UseLocation makes the declaration cook again when it moves, or the base URL changes.
func (j *Job) UseLocation() { j.reader.read(pack.Read{Kind: pack.ReadLocation}) }

// Depend adds to the key a file that another program has read, by its path in
// the project, or a name or a listing as source.Tree.Installed spells them. If it changed
// during this build, that program may have seen something else, and the result is not cached.
func (j *Job) Depend(path string) {
	if j.reader.read(pack.Read{Kind: pack.ReadInstalled, Ref: path}).Fresh {
		j.DoNotCache()
	}
}

// DoNotCache marks a result that depends on something which no key describes.
func (j *Job) DoNotCache() {
	j.reader.mu.Lock()
	defer j.reader.mu.Unlock()
	j.reader.unidentified = true
}

// DoNotShare marks a result of code whose identity holds only within this process. No cache gets it.
func (j *Job) DoNotShare() {
	j.reader.mu.Lock()
	defer j.reader.mu.Unlock()
	j.reader.private = true
}

// Summarise adds to the inputFingerprint something that follows from reads which
// are not in it, such as the content of npm packages. Order counts.
func (j *Job) Summarise(text string) {
	summary := &j.manifest.Inputs.Summary
	*summary = pack.DigestOf(append(summary[:], text...))
}

// Declare gives what a script's declaration could not say without running.
func (j *Job) Declare(change func(*pack.Declaration)) { change(&j.manifest.Declaration) }

// Notice tells of something about this run rather than the content, so it is not cached.
func (j *Job) Notice(d *pack.Diagnostic) { j.notices = append(j.notices, d) }

// Reserve waits until the job may hold this many bytes in all, and keeps them
// for it until its files are written. Call it before a large allocation.
func (j *Job) Reserve(ctx context.Context, bytes int64) error { return j.memory.resize(ctx, bytes) }

// Cores is how many cores the build may use. What a producer makes must not depend on it.
func (j *Job) Cores() int { return j.reader.producers.Jobs }

// Each calls work for 0 to count-1, on the build's Cores. It stops early only if ctx ends.
func (j *Job) Each(ctx context.Context, count int, work func(i int)) error {
	return parallel.Each(ctx, j.Cores(), count, func(i int) error {
		work(i)
		return nil
	})
}

// A Folder reads relative to one declaration.
type Folder struct {
	reader    *reader
	packageID pack.GUID
}

// Folder returns that of the declaration with a packageId, or for the zero GUID the job's own.
func (j *Job) Folder(packageID pack.GUID) Folder { return Folder{j.reader, packageID} }

// Read returns a file.
func (f Folder) Read(ref string) ([]byte, error) {
	found := f.reader.read(pack.Read{Package: f.packageID, Ref: ref})
	return found.Data, found.err
}

// Locate returns the path in the project of a ref, or for "" of the declaration. It is only for diagnostics.
func (f Folder) Locate(ref string) string {
	from := f.reader.of.Path
	if f.packageID != (pack.GUID{}) {
		from, _ = f.reader.Library.declaration(f.packageID)
	}
	if ref == "" {
		return from
	}
	return path.Join(path.Dir(from), ref)
}

// Module returns the npm package that code in a subfolder would import.
func (f Folder) Module(subfolder, name string) (Module, bool) {
	found := f.reader.read(pack.Read{Kind: pack.ReadNearbyModule, Package: f.packageID, Ref: subfolder + "\n" + name})
	return Module{f.reader, found.path}, found.err == nil
}

// A Module is an installed npm package. Where it lies differs between machines,
// so what is read from it is in the cache key, but enters the fingerprint only through Summarise.
type Module struct {
	reader *reader
	// Path tells it from other copies of the package.
	Path string
}

// Read returns one of the package's files.
func (m Module) Read(name string) ([]byte, error) {
	if !fs.ValidPath(name) {
		return nil, errors.New("a path that leaves its package")
	}
	found := m.reader.read(pack.Read{Kind: pack.ReadInstalled, Ref: path.Join(m.Path, name)})
	return found.Data, found.err
}

// Module returns a package that this one imports.
func (m Module) Module(name string) (Module, bool) {
	found := m.reader.read(pack.Read{Kind: pack.ReadModule, Ref: m.Path + "\n" + name})
	return Module{m.reader, found.path}, found.err == nil
}
