package ddc

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
)

// formatDir keeps this format apart from other releases' and from the engine's own files.
const formatDir = "packcook-v1"

// A StoreLayout names the parts of a store that the package comment describes.
type StoreLayout struct{ Root, Objects, Staging string }

func storeLayout(dir string) StoreLayout {
	return StoreLayout{dir, filepath.Join(dir, "objects"), filepath.Join(dir, "staging")}
}

// A ScopeLayout names those of a scope.
type ScopeLayout struct {
	StoreLayout
	Hash, Scope, Heads string
}

func scopeLayout(dir string) ScopeLayout {
	return ScopeLayout{storeLayout(dir), filepath.Base(dir), filepath.Join(dir, "scope.json"), filepath.Join(dir, "heads")}
}

// A Layout is the two roots of a host, made clean. Resolving one creates nothing.
type Layout struct {
	BuildCacheRoot, ProjectDDCRoot string
	Build                          StoreLayout
}

// ResolveBuildLayout is for a host that publishes nothing.
func ResolveBuildLayout(buildCacheRoot string) (Layout, error) {
	if !filepath.IsAbs(buildCacheRoot) {
		return Layout{}, fmt.Errorf("%w: %q", ErrRootNotAbsolute, buildCacheRoot)
	}
	return Layout{BuildCacheRoot: filepath.Clean(buildCacheRoot), Build: storeLayout(filepath.Join(buildCacheRoot, formatDir))}, nil
}

// ResolveLayout needs both roots.
func ResolveLayout(buildCacheRoot, projectDDCRoot string) (Layout, error) {
	if _, err := scopesDir(projectDDCRoot); err != nil {
		return Layout{}, err
	}
	layout, err := ResolveBuildLayout(buildCacheRoot)
	layout.ProjectDDCRoot = filepath.Clean(projectDDCRoot)
	return layout, err
}

func scopesDir(projectDDCRoot string) (string, error) {
	if strings.TrimSpace(projectDDCRoot) == "" {
		return "", newError(ErrProjectRootRequired, "a projectDdcRoot", "none")
	} else if !filepath.IsAbs(projectDDCRoot) {
		return "", fmt.Errorf("%w: %q", ErrRootNotAbsolute, projectDDCRoot)
	}
	return filepath.Join(projectDDCRoot, formatDir, "scopes"), nil
}

func scopeHash(id string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(id))) }

// ResolveScopeLayout returns where a scope lies.
func ResolveScopeLayout(projectDDCRoot, id string) (ScopeLayout, error) {
	dir, err := scopesDir(projectDDCRoot)
	if err != nil {
		return ScopeLayout{}, err
	} else if id == "" {
		return ScopeLayout{}, newError(ErrScopeMismatch, "a scope id", "an empty one")
	}
	return scopeLayout(filepath.Join(dir, scopeHash(id))), nil
}
