package obj

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/packcook/packcook/internal/asset/modelfile"
)

// A definition is what an MTL file says of one material.
type definition struct {
	// library is the path of that file, as the model gives it.
	library string
	// byKeyword has the first statement of each keyword.
	byKeyword map[string]statement
	// isBlenders marks a file that has its normal, roughness and metal maps under older keywords.
	isBlenders bool
}

// libraries are the MTL files of one model.
type libraries struct {
	file *modelfile.File
	// definitions has the first material of each name.
	definitions map[string]*definition
	// found says of each path that was tried whether it led to a file.
	found map[string]bool
	// isIncomplete says that a warning has named a missing file.
	isIncomplete bool
}

// readLibraries reads the files that the `mtllib` statements name.
func readLibraries(file *modelfile.File, named []string) (*libraries, error) {
	l := &libraries{file: file, definitions: map[string]*definition{}, found: map[string]bool{}}
	// A model that was renamed along with its MTL file still has the old name in it.
	own := modelfile.BaseName(file.File)
	own = strings.TrimSuffix(own, path.Ext(own)) + ".mtl"
	for _, names := range named {
		// One statement may list several files, but a name with spaces is more common.
		isFound, err := l.readFirstOf([]string{strings.Trim(names, `"`)}, strings.Fields(names), []string{own})
		if err != nil {
			return nil, err
		}
		if !isFound {
			file.WarnOfMissing("the material library", modelfile.BaseName(names))
			l.isIncomplete = true
		}
	}
	if len(named) > 0 {
		return l, nil
	}
	_, err := l.readFirstOf([]string{own})
	return l, err
}

// readFirstOf reads the first list of paths of which any is there.
func (l *libraries) readFirstOf(choices ...[]string) (isFound bool, err error) {
	for _, paths := range choices {
		for _, written := range paths {
			if err := l.read(written); err != nil {
				return false, err
			}
			isFound = isFound || l.found[written]
		}
		if isFound {
			break
		}
	}
	return isFound, nil
}

func (l *libraries) read(written string) error {
	if _, isTried := l.found[written]; isTried {
		return nil
	}
	data, err := l.file.Seek(written)
	l.found[written] = err == nil
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := modelfile.CheckMerged(modelfile.BaseName(written), data); err != nil {
		return err
	}
	isBlenders := strings.HasPrefix(string(data), "# Blender")
	var current *definition
	for s := range statements(data) {
		if s.keyword == "newmtl" {
			current = &definition{library: written, byKeyword: map[string]statement{}, isBlenders: isBlenders}
			if l.definitions[s.name()] == nil {
				l.definitions[s.name()] = current
			}
		} else if current != nil && !current.has(s.keyword) {
			current.byKeyword[s.keyword] = s
		}
	}
	return nil
}

func (d *definition) has(keyword string) bool {
	_, has := d.byKeyword[keyword]
	return has
}
