// Package sdk tells which loader features the SDK that a project has installed can read.
//
// The SDK's version does not say that, so the package looks in the built code of its loader for a word that only the
// code of each feature has. It runs none of that code. A feature whose word it misses is only left unsuggested.
package sdk

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
)

// loaderPackages hold the code that reads an index, its bodies and their artifacts.
var loaderPackages = []string{"@forgeax/engine/assets-runtime", "@forgeax/engine/pack"}

var marks = map[pack.LoaderFeatures]string{
	pack.IndexTables: packfile.IndexTablesSchema,
	pack.ClipSamples: "animation-clip/samples.bin",
	// Every release mentions zstd, since one of its two loaders unwraps it. This function is where the other does.
	pack.Zstd: "storedArtifact",
}

// Features returns what the SDK of the project in dir reads, and reports whether one is installed.
func Features(dir string) (features pack.LoaderFeatures, installed bool) {
	project, err := source.Open(dir, nil, nil, new(source.Index))
	if err != nil {
		return 0, false
	}
	for _, specifier := range loaderPackages {
		if _, folder, found := project.SDKPackage(specifier); found {
			installed = true
			features |= markedIn(os.DirFS(project.Name(path.Join(folder, "dist"))))
		}
	}
	return features, installed
}

// markedIn returns the features whose marks are in some modules. It passes over what cannot be read.
func markedIn(modules fs.FS) (features pack.LoaderFeatures) {
	_ = fs.WalkDir(modules, ".", func(name string, _ fs.DirEntry, _ error) error {
		if !strings.HasSuffix(name, ".mjs") && !strings.HasSuffix(name, ".js") {
			return nil
		}
		code, _ := fs.ReadFile(modules, name)
		for feature, mark := range marks {
			if bytes.Contains(code, []byte(mark)) {
				features |= feature
			}
		}
		return nil
	})
	return features
}
