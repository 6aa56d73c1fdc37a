package source

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// shaderID finds the line with which a WGSL module declares its id.
var shaderID = regexp.MustCompile(`(?m)^[ \t]*#define_import_path[ \t]+([\w.:-]+)`)

func isShader(name string) bool { return strings.EqualFold(path.Ext(name), ".wgsl") }

// Shader returns the path of the WGSL module with this id or file name.
// The error is fs.ErrNotExist or a *pack.Diagnostic.
func (t *Tree) Shader(name string) (string, error) {
	byName, err := t.shaders()
	if err != nil {
		return "", err
	}
	paths := byName[norm.NFC.String(name)]
	switch len(paths) {
	case 0:
		return "", fs.ErrNotExist
	case 1:
		return paths[0], nil
	default:
		files := strings.Join(paths, " and ")
		fault := pack.Fault(diag.ShaderTwice, "the shader "+name, "one file", files, "give each its own name")
		return "", fault.Saying("the shader %s is in more than one file: %s", name, files)
	}
}

// findShadersWith gives the Tree a way to list its WGSL files, which it calls when a shader is first asked for.
func (t *Tree) findShadersWith(paths func() []string) {
	t.shaders = sync.OnceValues(func() (map[string][]string, error) { return t.nameShaders(paths()) })
}

// nameShaders files each path under its file name, and under the id that its module declares.
func (t *Tree) nameShaders(paths []string) (map[string][]string, error) {
	byName := map[string][]string{}
	for _, at := range paths {
		file, err := t.Load(at)
		if err != nil {
			return nil, err
		}
		// The id of a spoiled file cannot be read, so any name may be its own, and no look-up can be trusted.
		if bytes.IndexByte(file.Data, 0) >= 0 {
			return nil, pack.SpoiledText(diag.SourceInvalid, at, file.Data)
		}
		name := norm.NFC.String(path.Base(at))
		byName[name] = append(byName[name], at)
		if match := shaderID.FindSubmatch(file.Data); match != nil {
			id := string(match[1])
			byName[id] = append(byName[id], at)
		}
	}
	return byName, nil
}
