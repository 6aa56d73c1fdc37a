package bundle

import (
	"io/fs"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// scriptFolder is where a script seems to lie, on every machine. It is deep enough for helpers to lie above it.
// An npm package seems to lie at its id.
const scriptFolder = "/_/_/_/_/_/_/_/_/script"

// url is a module's import.meta.url.
func (m *module) url() string {
	location := "/" + m.id()
	if m.owner == nil {
		location = path.Join(scriptFolder, strings.TrimPrefix(m.id(), scriptPrefix))
	}
	return (&url.URL{Scheme: "file", Path: location}).String()
}

// ReadFile returns a file that a script names to node:fs: by a path relative to the script, or by a path or a URL that
// it made from import.meta.url.
func (b *Bundle) ReadFile(name string) ([]byte, error) {
	owner, relative, ok := b.locate(name)
	if !ok {
		return nil, fs.ErrNotExist
	}
	return b.read(owner, relative)
}

// PathOf returns the path in the project of what ReadFile would read, unless the name can be of no file at all.
func (b *Bundle) PathOf(name string) (string, bool) {
	owner, relative, ok := b.locate(name)
	if owner != nil {
		return path.Join(owner.files.Path(), relative), ok
	}
	return b.folder.Locate(relative), ok
}

// locate is the inverse of url. It returns a name relative to an npm package, or to the script if owner is nil.
func (b *Bundle) locate(name string) (owner *npmPackage, relative string, ok bool) {
	if parsed, err := url.Parse(name); err == nil && parsed.Scheme == "file" {
		name = parsed.Path
	}
	name = path.Clean(name)
	if !path.IsAbs(name) {
		return nil, name, true
	}
	for _, installed := range b.packages {
		if inside, isInside := strings.CutPrefix(name, "/"+installed.id()+"/"); isInside {
			return installed, inside, true
		}
	}
	up := ""
	for folder := scriptFolder; folder != "/"; folder = path.Dir(folder) {
		if inside, isInside := strings.CutPrefix(name, folder+"/"); isInside {
			return nil, up + inside, true
		}
		up += "../"
	}
	return nil, "", false
}

// read returns a file of an npm package, or one relative to the script if owner is nil.
func (b *Bundle) read(owner *npmPackage, name string) ([]byte, error) {
	if owner == nil {
		if strings.HasPrefix(name, "@") {
			name = "./" + name // In a declaration this would start an alias, but here it is a folder's name.
		}
		return b.folder.Read(name)
	}
	if !fs.ValidPath(name) {
		const hint = "import the other package by its name"
		expected := "a file inside the package " + owner.name
		return nil, pack.Fault(diag.PathRefused, strconv.Quote(name), expected, "a path that leaves it", hint).
			Saying("the path %q leaves the npm package %s", name, owner.name)
	}
	return owner.files.Read(name)
}
