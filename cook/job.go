package cook

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

type environment struct {
	seals    cooked.Seals
	reader   *reader
	memory   *reservation
	manifest *cooked.Manifest
	notices  pack.Diagnostics
}

// Read returns a file named relative to the declaration.
func (j *environment) Read(ref string) ([]byte, error) { return j.Folder(pack.GUID{}).Read(ref) }

// ReadAsset returns another declaration's asset, in the form that a script writes.
func (j *environment) ReadAsset(guid pack.GUID) (*authored.Object, error) {
	if err := j.reader.read(cooked.Read{Kind: cooked.ReadAsset, Ref: guid.String()}).err; err != nil {
		return nil, err
	}
	shelved, _ := j.reader.Library.asset(guid)
	asset, err := shelved.Unpack(shelved.position, shelved.open)
	if err != nil {
		return nil, producer.Transiently(err)
	}
	return kind.Raise(shelved.Assets[shelved.position].Kind, asset), nil
}

// ReadPackage returns the declaration that has a packageId.
func (j *environment) ReadPackage(packageID pack.GUID) (*pack.Document, error) {
	found := j.reader.read(cooked.Read{Kind: cooked.ReadPackage, Ref: packageID.String()})
	if found.err != nil {
		return nil, found.err
	}
	return pack.ParseDeclaration(path.Base(found.path), found.Data), nil
}

// Name returns the declaration's file name.
func (j *environment) Name() string { return j.reader.read(cooked.Read{Kind: cooked.ReadName}).path }

// Location does not enter the key. If the result then depends on it, call UseLocation.
func (j *environment) Location() extended.Location {
	return extended.Location{SourcePath: j.reader.of.SourcePath, URL: cooked.URL(j.reader.Base, j.reader.of.Folder, "")}
}

// UseLocation makes the declaration cook again when it moves, or the base URL changes.
func (j *environment) UseLocation() { j.reader.read(cooked.Read{Kind: cooked.ReadLocation}) }

// Depend adds to the key a file that another program has read, by its path in
// the project, or a name or a listing as source.Tree.Installed spells them. If it changed
// during this build, that program may have seen something else, and the result is not cached.
func (j *environment) Depend(path string) {
	if j.reader.read(cooked.Read{Kind: cooked.ReadInstalled, Ref: path}).Fresh {
		j.DoNotCache("")
	}
}

// DoNotCache marks a result that depends on something which no key describes.
func (j *environment) DoNotCache(string) {
	j.reader.mu.Lock()
	defer j.reader.mu.Unlock()
	j.reader.unidentified = true
}

// DoNotShare marks a result of code whose identity holds only within this process. No cache gets it.
func (j *environment) DoNotShare() {
	j.reader.mu.Lock()
	defer j.reader.mu.Unlock()
	j.reader.private = true
}

// Summarise adds to the inputFingerprint something that follows from reads which
// are not in it, such as the content of npm packages. Order counts.
func (j *environment) Summarise(text string) {
	summary := &j.manifest.Inputs.Summary
	*summary = pack.DigestOf(append(summary[:], text...))
}

// Declare gives what a script's declaration could not say without running.
func (j *environment) Declare(change func(*pack.Declaration)) { change(&j.manifest.Declaration) }

// Notice tells of something about this run rather than the content, so it is not cached.
func (j *environment) Notice(d *pack.Diagnostic) { j.notices = append(j.notices, d) }

// Reserve waits until the job may hold this many bytes in all, and keeps them
// for it until its files are written. Call it before a large allocation.
func (j *environment) Reserve(ctx context.Context, bytes int64) error {
	return j.memory.resize(ctx, bytes)
}

// Cores is how many cores the build may use. What a producer makes must not depend on it.
func (j *environment) Cores() int { return j.reader.producers.Jobs }

// A Folder reads relative to one declaration.
type folder struct {
	reader    *reader
	packageID pack.GUID
}

// Folder returns that of the declaration with a packageId, or for the zero GUID the job's own.
func (j *environment) Folder(packageID pack.GUID) extended.Folder { return folder{j.reader, packageID} }

// Read returns a file.
func (f folder) Read(ref string) ([]byte, error) {
	found := f.reader.read(cooked.Read{Package: f.packageID, Ref: ref})
	return found.Data, found.err
}

// Locate returns the path in the project of a ref, or for "" of the declaration. It is only for diagnostics.
func (f folder) Locate(ref string) string {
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
func (f folder) Module(subfolder, name string) (extended.Module, bool) {
	found := f.reader.read(cooked.Read{Kind: cooked.ReadNearbyModule, Package: f.packageID, Ref: subfolder + "\n" + name})
	return module{f.reader, found.path}, found.err == nil
}

// A Module is an installed npm package. Where it lies differs between machines,
// so what is read from it is in the cache key, but enters the fingerprint only through Summarise.
type module struct {
	reader *reader
	// Path tells it from other copies of the package.
	path string
}

// Read returns one of the package's files.
func (m module) Read(name string) ([]byte, error) {
	if !fs.ValidPath(name) {
		return nil, errors.New("a path that leaves its package")
	}
	found := m.reader.read(cooked.Read{Kind: cooked.ReadInstalled, Ref: path.Join(m.path, name)})
	return found.Data, found.err
}

// Module returns a package that this one imports.
func (m module) Module(name string) (extended.Module, bool) {
	found := m.reader.read(cooked.Read{Kind: cooked.ReadModule, Ref: m.path + "\n" + name})
	return module{m.reader, found.path}, found.err == nil
}

func (m module) Path() string { return m.path }

func (j *environment) Derived(_, _ pack.GUID) {}

func (j *environment) Share(ctx context.Context, action producer.SubAction) (producer.Piece, error) {
	return action.Run(ctx)
}

func (j *environment) Cooker(kind string) Cooker {
	j.reader.read(cooked.Read{Kind: cooked.ReadCooker, Ref: kind})
	return j.reader.producers.cookers[kind]
}

func (j *environment) ReadShader(name string) (string, []byte, error) {
	found := j.reader.read(cooked.Read{Kind: cooked.ReadShader, Ref: name})
	if found.Fresh {
		j.DoNotCache("")
	}
	return found.path, found.Data, found.err
}
