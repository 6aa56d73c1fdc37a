package ddc

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// formatDir keeps our files apart from those of the engine's own DDC, which may have the same root.
const formatDir = "packcook-v1"

// A Layout is the two roots of a host, made clean. Resolving one creates nothing.
type Layout struct {
	BuildCacheRoot string
	// ProjectDDCRoot is empty for a host that publishes nothing.
	ProjectDDCRoot string
}

// ResolveBuildLayout is for a host that publishes nothing.
func ResolveBuildLayout(buildCacheRoot string) (Layout, error) {
	if err := checkAbsolute(buildCacheRoot); err != nil {
		return Layout{}, err
	}
	return Layout{BuildCacheRoot: filepath.Clean(buildCacheRoot)}, nil
}

// ResolveLayout needs both roots.
func ResolveLayout(buildCacheRoot, projectDDCRoot string) (Layout, error) {
	if _, err := scopesDir(projectDDCRoot); err != nil {
		return Layout{}, err
	}
	layout, err := ResolveBuildLayout(buildCacheRoot)
	if err != nil {
		return Layout{}, err
	}
	layout.ProjectDDCRoot = filepath.Clean(projectDDCRoot)
	return layout, nil
}

func checkAbsolute(root string) error {
	if !filepath.IsAbs(root) {
		return fmt.Errorf("%w: %q is not an absolute path", ErrRootNotAbsolute, root)
	}
	return nil
}

func (l Layout) buildDir() string { return filepath.Join(l.BuildCacheRoot, formatDir) }

func scopesDir(projectDDCRoot string) (string, error) {
	if strings.TrimSpace(projectDDCRoot) == "" {
		return "", newError(ErrProjectRootRequired, "a projectDdcRoot", "none")
	}
	if err := checkAbsolute(projectDDCRoot); err != nil {
		return "", err
	}
	return filepath.Join(projectDDCRoot, formatDir, "scopes"), nil
}

// scopeHash names a scope's folder. Unlike a sanitised id, it tells "a/b" from "a_b".
func scopeHash(id string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(id))) }

// Scopes returns those that exist under the project's root, and changes nothing. A scope whose scope.json does not
// prove its id has an empty one, and refuses to delete anything.
func (l Layout) Scopes() (scopes []*Scope, err error) {
	dir, err := scopesDir(l.ProjectDDCRoot)
	if err != nil {
		return nil, err
	}
	folders, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		sc := newScope(filepath.Join(dir, folder.Name()), "")
		if identity, _ := sc.readIdentity(); scopeHash(identity.ID) == folder.Name() {
			sc.ID = identity.ID
		}
		scopes = append(scopes, sc)
	}
	return scopes, err
}

// eachScope goes on after an error, so that one blocked scope holds up no other.
func (l Layout) eachScope(visit func(*Scope) error) error {
	if l.ProjectDDCRoot == "" {
		return nil
	}
	scopes, err := l.Scopes()
	for _, sc := range scopes {
		err = errors.Join(err, visit(sc), sc.entries.Close())
	}
	return err
}
