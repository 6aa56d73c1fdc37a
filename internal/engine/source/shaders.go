package source

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/packcook/packcook/pack"
)

var (
	shaderID = regexp.MustCompile(`(?m)^[ \t]*#define_import_path[ \t]+([\w.:-]+)`)
)

func isShader(name string) bool { return strings.EqualFold(path.Ext(name), ".wgsl") }

// Shader returns the path of the WGSL module with this id or file name, or fs.ErrNotExist.
func (t *Tree) Shader(name string) (string, error) {
	byName, err := memo(&t.modules, "shaders", func() (map[string][]string, error) {
		byName := map[string][]string{}
		for _, at := range t.shaderFiles() {
			file, err := t.Load(at)
			if err != nil {
				return nil, err
			} else if bytes.IndexByte(file.Data, 0) >= 0 { // its id cannot be read, so any name may be its
				return nil, pack.SpoiledText(pack.CodeSourceInvalid, at, file.Data)
			}
			byName[path.Base(at)] = append(byName[path.Base(at)], at)
			if id := shaderID.FindSubmatch(file.Data); id != nil {
				byName[string(id[1])] = append(byName[string(id[1])], at)
			}
		}
		return byName, nil
	})
	switch paths := byName[name]; {
	case err != nil:
		return "", err
	case len(paths) == 0:
		return "", fs.ErrNotExist
	case len(paths) > 1:
		return "", pack.Fault(pack.CodeShaderTwice, "the shader "+name, "one file", strings.Join(paths, " and "), "give each its own name")
	default:
		return paths[0], nil
	}
}
