package source

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/pack"
)

// A MissingError reports a ref that names no file. It is an fs.ErrNotExist.
type MissingError struct{ *pack.Diagnostic }

func (e MissingError) Unwrap() []error { return []error{e.Diagnostic, fs.ErrNotExist} }

// Locate returns the path that a ref in the file `from` names, in NFC, without
// looking at any file. The error is a *pack.Diagnostic.
func (t *Tree) Locate(from, ref string) (string, error) {
	name, base := strings.ReplaceAll(ref, `\`, "/"), path.Dir(from)
	alias, rest, _ := strings.Cut(name, "/")
	folder, isAlias := t.aliases[strings.TrimPrefix(alias, "@")]
	var located string
	switch {
	case strings.HasPrefix(alias, "@") && isAlias:
		if located = path.Join(folder, rest); !within(folder, located) {
			return "", outside(ref)
		}
	case path.IsAbs(name) || len(alias) == 2 && alias[1] == ':':
		relative, ok := t.files.relative(name)
		if !ok {
			return "", outside(ref)
		}
		located = relative
	default:
		located = path.Join(base, name)
	}
	if !slices.ContainsFunc(t.areas, func(area string) bool { return within(area, located) }) {
		return "", outside(ref)
	}
	return norm.NFC.String(located), nil
}

// Resolve returns the path of the file that a ref in the file `from` names.
// Letter case must match on every system, and Unicode normalisation need not.
// The error is a MissingError or another *pack.Diagnostic.
func (t *Tree) Resolve(from, ref string) (string, error) {
	located, err := t.Locate(from, ref)
	if err != nil {
		return "", err
	}
	t.files.observe(located)
	resolved, linked, isFolder := ".", false, true
	for name := range strings.SplitSeq(located, "/") {
		if name != ".." {
			found, err := t.find(resolved, name)
			if errors.Is(err, fs.ErrNotExist) {
				return "", t.missing(ref, located)
			} else if err != nil {
				return "", err
			}
			name, linked, isFolder = found.name, linked || found.mode&fs.ModeSymlink != 0, found.mode.IsDir()
		}
		resolved = path.Join(resolved, name)
		// A link may lead through a folder outside the project only on the way to a root.
		if linked && !slices.ContainsFunc(t.areas, func(area string) bool { return within(resolved, area) }) && !t.files.confined(resolved) {
			return "", outside(ref)
		}
	}
	if isFolder {
		return "", t.missing(ref, located)
	}
	return resolved, nil
}

// within reports whether a clean path is the folder or lies under it.
func within(folder, name string) bool {
	if folder == "." {
		return name != ".." && !strings.HasPrefix(name, "../")
	}
	rest, ok := strings.CutPrefix(name+"/", folder+"/")
	return ok && !strings.HasPrefix(rest, "../")
}

func outside(ref string) *pack.Diagnostic {
	return pack.Fault(pack.CodePathRefused, strconv.Quote(ref), "a file inside the project, its roots or its aliases", "a path that leaves them",
		"move the file into the project, or add its folder to the roots")
}

func (t *Tree) missing(ref, located string) error {
	if alias, _, nested := strings.Cut(ref, "/"); nested && strings.HasPrefix(alias, "@") && t.aliases[alias[1:]] == "" {
		known := strings.Join(slices.Sorted(maps.Keys(t.aliases)), ", ")
		return MissingError{pack.Fault(pack.CodeUnknownPath, strconv.Quote(ref), "an alias among ["+known+"]", alias,
			"add it to forgeax.assets.paths in package.json")}
	}
	hint := t.missingHint(located)
	if strings.ContainsAny(ref, "\b\f\n\r\t") {
		hint = `a single backslash starts an escape; in a path, write / or \\`
	}
	return MissingError{pack.Fault(pack.CodeSourceUnreadable, strconv.Quote(ref), "a file at "+located, "none", hint)}
}

// A listing is a folder's entries, which it can look up as a file system that
// ignores case and normalisation would.
type listing struct {
	entries []entry
	folded  func() map[string][]entry
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func (t *Tree) list(folder string) (*listing, error) {
	return memo(&t.listings, folder, func() (*listing, error) {
		entries, err := t.files.list(folder)
		return &listing{entries, sync.OnceValue(func() map[string][]entry {
			byName := make(map[string][]entry, len(entries))
			for _, e := range entries {
				byName[fold(e.name)] = append(byName[fold(e.name)], e)
			}
			return byName
		})}, err
	})
}

// find looks up one NFC name in a folder.
func (t *Tree) find(folder, name string) (entry, error) {
	listing, err := t.list(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return entry{}, fs.ErrNotExist
	} else if err != nil {
		return entry{}, unreadable(folder, err)
	}
	switch matches := listing.folded()[fold(name)]; {
	case len(matches) == 0:
		return entry{}, fs.ErrNotExist
	case len(matches) > 1:
		return entry{}, twins(path.Join(folder, matches[0].name), matches[1].name)
	case norm.NFC.String(matches[0].name) != name:
		return entry{}, pack.Fault(pack.CodeSourceUnreadable, path.Join(folder, name), "a file with exactly this spelling", matches[0].name,
			"spell it "+strconv.Quote(matches[0].name)+": letter case matters on some systems")
	default:
		return matches[0], nil
	}
}

func twins(first, second string) *pack.Diagnostic {
	return pack.Fault(pack.CodeSourceUnreadable, first, "a name that differs from its neighbours by more than case or accent encoding", second+" beside it",
		"rename one of the two: macOS and Windows cannot hold both")
}

func restoreHint(string) string { return "restore the file, or correct its name" }
