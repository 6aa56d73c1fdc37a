package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

const tsconfigName = "tsconfig.json"

// A tsconfig is what a tsconfig.json, with all that it extends, says about imports. Its other options do not apply.
// Every file and folder here is a path in the project. The zero tsconfig says nothing.
type tsconfig struct {
	file string
	// paths maps patterns of names to lists of targets. A target is relative to baseURL if there is one, and
	// otherwise to pathsFolder, where the file that has the paths lies.
	paths       *authored.Object
	pathsFolder string
	baseURL     string
	// problem tells of a file that could not be used. A project's tsconfig.json serves other tools too, and most scripts
	// need nothing of it, so a problem is shown only beside an import that fails.
	problem string
}

// A tsconfigReader reads one tsconfig.json and the files that it extends.
type tsconfigReader struct {
	project extended.Folder
	config  *tsconfig
	// visited ends a ring of files that extend each other.
	visited map[string]bool
}

// readTsconfig reads the tsconfig.json at a path. One that maps nothing itself may refer to one that does, as in Vite's
// templates, and then the first such holds.
func readTsconfig(project extended.Folder, file string) *tsconfig {
	read := func(file string) (*tsconfig, *authored.Object) {
		r := &tsconfigReader{project: project, config: &tsconfig{file: file}, visited: map[string]bool{}}
		return r.config, r.apply(file)
	}
	config, root := read(file)
	if config.mapsNames() {
		return config
	}
	for _, reference := range root.Objects("references") {
		other := path.Join(path.Dir(file), reference.Text("path"))
		// A reference to another folder is to another project, which has its own files.
		if path.Dir(other) != path.Dir(file) || path.Ext(other) != ".json" {
			continue
		}
		if referenced, _ := read(other); referenced.mapsNames() {
			return referenced
		}
	}
	return config
}

func (c *tsconfig) mapsNames() bool { return c.paths != nil || c.baseURL != "" }

// readProjectFile reads a file by its path in the project. The read is in the cache key, but not in the fingerprint.
func readProjectFile(project extended.Folder, file string) ([]byte, error) {
	return project.ModuleAt(path.Dir(file)).Read(path.Base(file))
}

// apply adds the options of one file to the config, over those of the files that it extends. It returns the file's
// content, or nil.
func (r *tsconfigReader) apply(file string) *authored.Object {
	if r.visited[file] {
		return nil
	}
	r.visited[file] = true
	root, err := r.parse(file)
	if err != nil {
		r.note("%s cannot be read: %v", file, err)
		return nil
	}
	bases := root.List("extends")
	if base := root.Text("extends"); base != "" {
		bases = []any{base}
	}
	for _, base := range bases {
		r.extend(file, authored.As[string](base))
	}

	options := root.Object("compilerOptions")
	if options.Has("paths") {
		r.config.paths = options.Object("paths")
		r.config.pathsFolder = path.Dir(file)
	}
	if options.Has("baseUrl") {
		r.config.baseURL = "" // A null takes back what a base has set.
	}
	if baseURL, isText := options.Get("baseUrl").(string); isText {
		r.config.baseURL = r.config.locate(path.Dir(file), baseURL)
	}
	return root
}

func (r *tsconfigReader) parse(file string) (*authored.Object, error) {
	text, err := readProjectFile(r.project, file)
	if err != nil {
		return nil, err
	}
	root, err := jsondoc.Parse(text)
	if err != nil {
		return nil, err
	}
	return authored.As[*authored.Object](authored.From(root)), nil
}

// extend applies the base that a file names, by a relative path or as part of an npm package.
func (r *tsconfigReader) extend(file, name string) {
	name = strings.ReplaceAll(name, `\`, "/")
	base := path.Join(path.Dir(file), name)
	if !isRelative(name) {
		packageName, subpath := splitPackageName(name)
		installed, ok := r.project.ModuleAt(path.Dir(file)).Module(packageName)
		if !ok {
			r.note("%s extends %q, which is not installed", file, name)
			return
		}
		base = path.Join(installed.Path(), subpath)
	} else if fs.ValidPath(file) && !fs.ValidPath(base) {
		r.note("%s extends %q, which lies outside the project", file, name)
		return
	}
	for _, spelling := range []string{base, base + ".json", path.Join(base, tsconfigName)} {
		if _, err := readProjectFile(r.project, spelling); !errors.Is(err, fs.ErrNotExist) {
			r.apply(spelling)
			return
		}
	}
	r.note("%s extends %q, which is missing", file, name)
}

func (r *tsconfigReader) note(format string, args ...any) {
	r.config.problem = cmp.Or(r.config.problem, fmt.Sprintf(format, args...))
}

// locate returns the path that an option's value names, from a folder or from that of the project's own tsconfig.json.
func (c *tsconfig) locate(folder, value string) string {
	value = strings.ReplaceAll(value, `\`, "/")
	if rest, ok := strings.CutPrefix(value, "${configDir}"); ok {
		return path.Join(path.Dir(c.file), rest)
	}
	return path.Join(folder, value)
}

// aliasTargets returns the paths that `paths` gives for a name. An exact pattern wins, and then that with the longest
// prefix before its star.
func (c *tsconfig) aliasTargets(name string) (targets []string) {
	chosen := c.paths.List(name)
	middle := ""
	longest := -1
	for pattern := range c.paths.All() {
		matched, matches := matchStar(pattern, name)
		prefixLength := strings.IndexByte(pattern, '*')
		if matches && prefixLength > longest && !c.paths.Has(name) {
			longest = prefixLength
			chosen = c.paths.List(pattern)
			middle = matched
		}
	}
	for _, target := range chosen {
		filled := strings.Replace(authored.As[string](target), "*", middle, 1)
		targets = append(targets, c.locate(cmp.Or(c.baseURL, c.pathsFolder), filled))
	}
	return targets
}

// targets returns the paths that TypeScript tries for a name, before it looks in node_modules.
func (c *tsconfig) targets(name string) []string {
	targets := c.aliasTargets(name)
	if c.baseURL != "" {
		targets = append(targets, path.Join(c.baseURL, name))
	}
	return targets
}

// hintFor says what to do about a bare name that nothing resolves.
func (c *tsconfig) hintFor(name string) string {
	if targets := c.aliasTargets(name); len(targets) > 0 {
		const hint = "%s leads to %s, which is not code inside the project: correct that, or install the package; " +
			"under Bazel, also add the files to data"
		return fmt.Sprintf(hint, c.file, strings.Join(targets, " or "))
	}
	hint := "install the package in node_modules; under Bazel, also add its files to data"
	switch {
	case c.problem != "":
		return hint + ". If this is an alias: " + c.problem
	case c.file == "":
		return hint + ", or for an alias, tsconfig.json to config"
	}
	return hint
}
