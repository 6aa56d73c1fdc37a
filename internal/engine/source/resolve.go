package source

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
)

// A MissingError reports a ref that names no file. It is an fs.ErrNotExist.
type MissingError struct{ *pack.Diagnostic }

func (e MissingError) Unwrap() []error { return []error{e.Diagnostic, fs.ErrNotExist} }

// Locate returns the path that a ref in the file `from` names, in NFC, without looking at any file.
// The error is a *pack.Diagnostic.
func (t *Tree) Locate(from, ref string) (string, error) {
	located, ok := t.join(path.Dir(from), strings.ReplaceAll(ref, `\`, "/"))
	located = norm.NFC.String(located)
	holds := func(area string) bool { return within(norm.NFC.String(area), located) }
	if !ok || !slices.ContainsFunc(t.areas, holds) {
		return "", outside(ref)
	}
	return located, nil
}

// join returns the path that a ref with slashes names from a folder. It reports false if the ref leaves its alias, or
// is absolute where that has no meaning.
func (t *Tree) join(folder, ref string) (string, bool) {
	first, rest, _ := strings.Cut(ref, "/")
	alias, hasMark := strings.CutPrefix(first, "@")
	if aliased, ok := t.aliases[alias]; ok && hasMark {
		joined := path.Join(aliased, rest)
		return joined, within(aliased, joined)
	}
	isDrive := len(first) == 2 && first[1] == ':'
	if isDrive || path.IsAbs(ref) {
		return t.files.relative(ref)
	}
	return path.Join(folder, ref), true
}

// Resolve returns the path of the file that a ref in the file `from` names. Letter case must match on every system,
// and Unicode normalisation need not. The error is a MissingError or another *pack.Diagnostic.
func (t *Tree) Resolve(from, ref string) (string, error) {
	located, err := t.Locate(from, ref)
	if err != nil {
		return "", err
	}
	t.files.observe(located)
	resolved := "."
	isFolder := true
	throughLink := false
	for name := range strings.SplitSeq(located, "/") {
		if name != ".." && !paths.IsVolume(name) {
			found, err := t.find(resolved, name)
			if errors.Is(err, fs.ErrNotExist) {
				return "", t.missing(ref, located)
			}
			if err != nil {
				return "", err
			}
			name = found.name
			isFolder = found.mode.IsDir()
			throughLink = throughLink || found.mode&fs.ModeSymlink != 0
		}
		resolved = path.Join(resolved, name)
		if throughLink && !t.leadsToArea(resolved) && !t.files.confined(resolved) {
			return "", outside(ref)
		}
	}
	if isFolder {
		return "", t.missing(ref, located)
	}
	return resolved, nil
}

// leadsToArea reports whether a folder is on the way to a root or an alias.
// Only there may a link pass through a folder outside the project.
func (t *Tree) leadsToArea(folder string) bool {
	return slices.ContainsFunc(t.areas, func(area string) bool { return within(folder, area) })
}

// within reports whether a clean path is the folder or lies under it.
func within(folder, at string) bool {
	if folder == "." {
		return at != ".." && !strings.HasPrefix(at, "../")
	}
	rest, ok := strings.CutPrefix(at+"/", folder+"/")
	return ok && !strings.HasPrefix(rest, "../")
}

func outside(ref string) *pack.Diagnostic {
	const expected = "a file inside the project, its roots or its aliases"
	const hint = "move the file into the project, or add its folder to the roots"
	return pack.Fault(diag.PathRefused, strconv.Quote(ref), expected, "a path that leaves them", hint).
		Saying("%q leads out of the project, its roots and its aliases", ref)
}

func (t *Tree) missing(ref, located string) MissingError {
	first, _, nested := strings.Cut(ref, "/")
	if alias, hasMark := strings.CutPrefix(first, "@"); nested && hasMark && t.aliases[alias] == "" {
		return MissingError{Diagnostic: t.unknownAlias(ref, first)}
	}
	hint := t.missingHint(located)
	if strings.ContainsAny(ref, "\b\f\n\r\t") {
		hint = `a single backslash starts an escape; in a path, write / or \\`
	}
	fault := pack.Fault(diag.SourceUnreadable, strconv.Quote(ref), "a file at "+located, "none", hint)
	return MissingError{Diagnostic: fault.Saying("cannot find %q: there is no file at %s", ref, located)}
}

func (t *Tree) unknownAlias(ref, alias string) *pack.Diagnostic {
	known := "[" + strings.Join(slices.Sorted(maps.Keys(t.aliases)), ", ") + "]"
	const hint = "add it to forgeax.assets.paths in package.json"
	return pack.Fault(diag.UnknownPath, strconv.Quote(ref), "an alias among "+known, alias, hint).
		Saying("cannot find %q: %s is not among the project's aliases, %s", ref, alias, known)
}

func restoreHint(string) string { return "restore the file, or correct its name" }
