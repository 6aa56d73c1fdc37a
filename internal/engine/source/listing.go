package source

import (
	"errors"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A listing is a folder's entries. It can look them up as a file system that ignores letter case and Unicode
// normalisation would, so that a name which works on only some systems fails on all.
type listing struct {
	entries []entry
	// folded returns the entries by their folded names. It is made on first use, since a scan does not need it.
	folded func() map[string][]entry
}

// fold gives one text for all the spellings of a name that some file system takes to be the same.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// list reads a folder once. Even with an error, it returns a listing.
func (t *Tree) list(folder string) (*listing, error) {
	return t.listings.get(folder, func() (*listing, error) {
		entries, err := t.files.list(folder)
		folded := sync.OnceValue(func() map[string][]entry { return byFoldedName(entries) })
		return &listing{entries: entries, folded: folded}, err
	})
}

func byFoldedName(entries []entry) map[string][]entry {
	byName := make(map[string][]entry, len(entries))
	for _, e := range entries {
		name := fold(e.name)
		byName[name] = append(byName[name], e)
	}
	return byName
}

// find looks up a name, which is in NFC, in a folder. The error is fs.ErrNotExist or a *pack.Diagnostic.
func (t *Tree) find(folder, name string) (entry, error) {
	listing, err := t.list(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return entry{}, fs.ErrNotExist
	}
	if err != nil {
		return entry{}, unreadable(folder, err)
	}
	matches := listing.folded()[fold(name)]
	switch {
	case len(matches) == 0:
		return entry{}, fs.ErrNotExist
	case len(matches) > 1:
		return entry{}, twins(path.Join(folder, matches[0].name), matches[1].name)
	case norm.NFC.String(matches[0].name) != name:
		return entry{}, misspelled(path.Join(folder, name), matches[0].name)
	default:
		return matches[0], nil
	}
}

func misspelled(asked, stored string) *pack.Diagnostic {
	hint := "spell it " + strconv.Quote(stored) + ": letter case matters on some systems"
	return pack.Fault(diag.SourceUnreadable, asked, "a file with exactly this spelling", stored, hint).
		Saying("there is no %s, but there is %s in other letter case", asked, stored)
}

func twins(first, second string) *pack.Diagnostic {
	const expected = "a name that differs from its neighbours by more than case or accent encoding"
	const hint = "rename one of the two: macOS and Windows cannot hold both"
	return pack.Fault(diag.SourceUnreadable, first, expected, second+" beside it", hint).
		Saying("%s and %s beside it differ only in letter case or in how an accent is encoded", first, second)
}
