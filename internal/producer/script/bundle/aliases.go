package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// tsconfigFor returns the nearest tsconfig.json of a module of the project. None applies inside an npm package.
func (b *Bundle) tsconfigFor(importer *module) *tsconfig {
	if importer.owner != nil {
		return new(tsconfig)
	}
	file, exists := b.folder.Nearest(path.Dir(importer.name), tsconfigName)
	if !exists {
		return new(tsconfig)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tsconfigs[file] == nil {
		b.tsconfigs[file] = readTsconfig(b.folder, file)
	}
	return b.tsconfigs[file]
}

// fromAlias resolves a bare name by the `paths` and the `baseUrl` of a tsconfig.json. It returns nil if those lead to
// no code inside the project, as when they only name types or the sources of a neighbouring npm package.
func (b *Bundle) fromAlias(importer *module, name string, required bool) (*module, error) {
	config := b.tsconfigFor(importer)
	for _, target := range config.targets(name) {
		var found *module
		var err error
		if _, specifier, inPackage := strings.Cut("/"+target, "/node_modules/"); inPackage {
			found, err = b.fromPackage(importer, specifier, required)
		} else if config.reaches(target) {
			found, err = b.probeProject(target)
		}
		if err != nil {
			return nil, err
		}
		if found != nil && !isTypesOnly(found.name) {
			b.noteAlias(importer, name, found)
			return found, nil
		}
	}
	return nil, nil
}

// reaches reports whether a path lies in the project, or beneath a tsconfig.json that is in a root outside it.
func (c *tsconfig) reaches(target string) bool {
	inside, isBeneath := strings.CutPrefix(target, path.Dir(c.file)+"/")
	return fs.ValidPath(target) || isBeneath && fs.ValidPath(inside)
}

func isTypesOnly(name string) bool {
	extension := path.Ext(name)
	return strings.HasSuffix(extension, "ts") && strings.HasSuffix(name, ".d"+extension)
}

func (b *Bundle) noteAlias(importer *module, name string, found *module) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.aliased[fmt.Sprintf("%q %q %q\n", importer.id(), name, found.id())] = true
}

// probeProject is probe for a path in the project.
//
// It searches with reads that do not depend on where the script lies, so a script that uses no alias can still move
// without a cook. But a file that it finds must be the same module as under a relative import, so it is then read by
// its name relative to the script. That name does depend on where the script lies, which must therefore join the key.
func (b *Bundle) probeProject(target string) (*module, error) {
	for _, file := range spellings(target, false) {
		if isTypesOnly(file) {
			continue
		}
		if _, err := readProjectFile(b.folder, file); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		script := b.folder.Locate("")
		b.folder.Nearest(".", path.Base(script)) // This finds the script itself, and records its path.
		relative, err := filepath.Rel(norm.NFC.String(path.Dir(script)), norm.NFC.String(file))
		if err != nil {
			return nil, nil // No relative name leads from a root outside the project back into it.
		}
		return b.probe(nil, filepath.ToSlash(relative))
	}
	return nil, nil
}
