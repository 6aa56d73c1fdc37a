package action

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// An environment is what one job can reach. It turns each call of the producer into a recorded read, or into a note
// on the product. The two interfaces that it implements describe its methods.
type environment struct {
	// ctx is that of the cook. It ends any wait for another declaration.
	ctx     context.Context
	reader  *Reader
	product *Product
	seals   cooked.Seals
}

var (
	_ producer.Environment = (*environment)(nil)
	_ extended.Project     = (*environment)(nil)
)

func (e *environment) read(read cooked.Read) *answer { return e.reader.read(e.ctx, read) }

// note changes the product under the reader's lock, since a producer may have many goroutines.
func (e *environment) note(change func(*Product)) {
	e.reader.mu.Lock()
	defer e.reader.mu.Unlock()
	change(e.product)
}

func (e *environment) Read(ref string) ([]byte, error) { return folder{env: e}.Read(ref) }

func (e *environment) Seek(from, written string) ([]byte, error) {
	found := e.read(cooked.Read{Kind: cooked.ReadSought, Ref: from + "\n" + written})
	return found.Data, found.err
}

func (e *environment) ReadAsset(guid pack.GUID) (*authored.Object, error) {
	found := e.read(cooked.Read{Kind: cooked.ReadAsset, Ref: guid.String()})
	if found.err != nil {
		return nil, found.err
	}
	asset, err := e.reader.others.unpack(e.ctx, found.asset)
	if err != nil {
		return nil, producer.Transiently(err)
	}
	return kind.Raise(found.asset.Manifest.Assets[found.asset.Position].Kind, asset), nil
}

func (e *environment) ReadPackage(packageID pack.GUID) (*pack.Document, error) {
	found := e.read(cooked.Read{Kind: cooked.ReadPackage, Ref: packageID.String()})
	if found.err != nil {
		return nil, found.err
	}
	return pack.ParseDeclaration(path.Base(found.path), found.Data), nil
}

func (e *environment) ReadShader(name string) (string, []byte, error) {
	found := e.read(cooked.Read{Kind: cooked.ReadShader, Ref: name})
	if found.Fresh {
		// A plugin reads the file for itself, so it may see other bytes than the key describes.
		e.DoNotCache(found.path + " changed during the build")
	}
	return found.path, found.Data, found.err
}

func (e *environment) Cooker(kind string) producer.Cooker {
	e.read(cooked.Read{Kind: cooked.ReadCooker, Ref: kind})
	return e.reader.pipeline.cookers[kind]
}

func (e *environment) Name() string { return e.read(cooked.Read{Kind: cooked.ReadName}).path }

func (e *environment) Location() extended.Location {
	subject := e.reader.subject
	place := catalog.Source{Base: e.reader.pipeline.settings.Base}
	return extended.Location{SourcePath: subject.SourcePath, URL: place.URL("")}
}

func (e *environment) PathOf(packageID pack.GUID) string {
	return e.read(cooked.Read{Kind: cooked.ReadPath, Package: packageID}).path
}

func (e *environment) UseLocation() { e.read(cooked.Read{Kind: cooked.ReadLocation}) }

func (e *environment) ConfirmAbsent(path string) error {
	if confirm := e.reader.pipeline.settings.ConfirmAbsent; confirm != nil {
		return confirm(path)
	}
	return nil
}

func (e *environment) DoNotCache(reason string) { e.reader.doNotCache(reason) }

func (e *environment) DoNotShare() {
	e.reader.mu.Lock()
	defer e.reader.mu.Unlock()
	e.reader.private = true
}

func (e *environment) Summarise(text string) {
	e.note(func(p *Product) { p.Inputs.Summary = pack.DigestOf(append(p.Inputs.Summary[:], text...)) })
}

func (e *environment) Declare(change func(*pack.Declaration)) {
	e.note(func(p *Product) { change(&p.Manifest.Declaration) })
}

func (e *environment) Derived(guid, packageID pack.GUID) {
	e.note(func(p *Product) {
		if p.Derived == nil {
			p.Derived = map[pack.GUID]pack.GUID{}
		}
		p.Derived[guid] = packageID
	})
}

func (e *environment) Notice(d *pack.Diagnostic) {
	e.note(func(p *Product) { p.Notices = append(p.Notices, d) })
}

func (e *environment) Reserve(ctx context.Context, bytes int64) error {
	return e.product.Memory.Resize(ctx, bytes)
}

func (e *environment) Cores() int { return e.reader.pipeline.Jobs() }

func (e *environment) Share(ctx context.Context, action producer.SubAction) (producer.Piece, error) {
	settings := &e.reader.pipeline.settings
	sealed, err := settings.Memo.share(ctx, action, settings.Loader, settings.Jobs)
	if err != nil {
		return producer.Piece{}, err
	}
	for i := range sealed.Artifacts {
		e.seals.Add(&sealed.Artifacts[i], sealed.Seals[i])
	}
	// The list is the caller's to edit, though the bytes are shared.
	return producer.Piece{Facts: sealed.Facts, Artifacts: append([]pack.Artifact(nil), sealed.Artifacts...)}, nil
}

func (e *environment) Folder(packageID pack.GUID) extended.Folder {
	return folder{env: e, packageID: packageID}
}

// A folder implements extended.Folder.
type folder struct {
	env       *environment
	packageID pack.GUID
}

func (f folder) Read(ref string) ([]byte, error) {
	found := f.env.read(cooked.Read{Package: f.packageID, Ref: ref})
	return found.Data, found.err
}

func (f folder) Locate(ref string) string {
	from := f.env.reader.subject.Path
	if f.packageID != (pack.GUID{}) {
		from, _ = f.env.reader.others.declaration(f.env.ctx, f.packageID, Cooking) // The job has found it before.
	}
	if ref == "" {
		return from
	}
	return path.Join(path.Dir(from), ref)
}

func (f folder) Module(subfolder, name string) (extended.Module, bool) {
	found := f.env.read(cooked.Read{Kind: cooked.ReadNearbyModule, Package: f.packageID, Ref: subfolder + "\n" + name})
	return module{env: f.env, path: found.path}, found.err == nil
}

func (f folder) Nearest(subfolder, name string) (string, bool) {
	found := f.env.read(cooked.Read{Kind: cooked.ReadNearest, Package: f.packageID, Ref: subfolder + "\n" + name})
	return found.path, found.err == nil
}

func (f folder) ModuleAt(path string) extended.Module { return module{env: f.env, path: path} }

// A module implements extended.Module.
type module struct {
	env  *environment
	path string
}

func (m module) Path() string { return m.path }

func (m module) Read(name string) ([]byte, error) {
	if !fs.ValidPath(name) {
		return nil, errors.New("a path that leaves its package")
	}
	found := m.env.read(cooked.Read{Kind: cooked.ReadInstalled, Ref: path.Join(m.path, name)})
	return found.Data, found.err
}

func (m module) Module(name string) (extended.Module, bool) {
	found := m.env.read(cooked.Read{Kind: cooked.ReadModule, Ref: m.path + "\n" + name})
	return module{env: m.env, path: found.path}, found.err == nil
}
