package outdir

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
)

const ledgerFile = ".packcook.ledger"

// A ledger lists, a line each, the files that packcook wrote and so may delete.
// A name is appended before its file is created, so a kill leaves no stray.
// After a build it is exactly the sorted live files, and the same on any machine.
type ledger struct {
	name    string
	text    string          // as it was when the directory was locked
	earlier map[string]bool // its lines

	mu       sync.Mutex
	appended *disk.File
	claimed  map[string]bool // new names; true for those that a failed build takes back
}

func readLedger(root string) (*ledger, error) {
	name := filepath.Join(root, ledgerFile)
	data, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	l := &ledger{name: name, text: string(data), earlier: make(map[string]bool, len(data)/64), claimed: map[string]bool{}}
	for line := range strings.FieldsSeq(l.text) {
		l.earlier[line] = true
	}
	return l, nil
}

func (l *ledger) claim(folder string, files []pack.FileInfo) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var lines []byte
	for _, file := range files {
		if name := folder + "/" + file.Name; !l.earlier[name] {
			l.claimed[name] = true
			lines = append(append(lines, '\n'), name...) // the break comes first, to end any torn line
		}
	}
	if len(lines) == 0 {
		return nil
	}
	if l.appended == nil {
		file, err := disk.Open(l.name, os.O_APPEND)
		if err != nil {
			return err
		}
		l.appended = &file
	}
	_, err = l.appended.Write(lines)
	return err
}

// adopt marks a claimed file as one that was there already. The live index may name it.
func (l *ledger) adopt(folder, file string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if name := folder + "/" + file; l.claimed[name] {
		l.claimed[name] = false
	}
}

// commit keeps the claimed files for good.
func (l *ledger) commit() {
	for name := range l.claimed {
		l.earlier[name] = true
	}
	clear(l.claimed)
}

func (l *ledger) prune(assets string, live []string) error {
	l.commit()
	for _, name := range live {
		delete(l.earlier, name)
	}
	stuck := remove(assets, slices.Collect(maps.Keys(l.earlier)))
	return l.rewrite(strings.Join(slices.Sorted(slices.Values(append(stuck, live...))), "\n"))
}

func (l *ledger) close(assets string) error {
	var added []string
	for name, ours := range l.claimed {
		if ours {
			added = append(added, name)
		}
	}
	if stuck := remove(assets, added); len(l.claimed) > 0 && len(stuck) == 0 {
		return l.rewrite(l.text)
	}
	return l.stopAppending()
}

func (l *ledger) stopAppending() error {
	if l.appended == nil {
		return nil
	}
	defer func() { l.appended = nil }()
	return l.appended.Close()
}

func (l *ledger) rewrite(text string) error {
	if l.appended == nil && text == l.text {
		return nil
	}
	return errors.Join(l.stopAppending(), disk.Replace(l.name, l.name+".new", []byte(text), false))
}

// remove deletes files, and their folders once empty, and returns those that it could not.
// The ledger is only a file, so no name in it may lead out of the assets folder.
func remove(assets string, names []string) (stuck []string) {
	if len(names) == 0 {
		return nil
	}
	root, err := os.OpenRoot(assets)
	if err != nil {
		return nil
	}
	defer root.Close()
	for _, name := range names {
		if !fs.ValidPath(name) || !filepath.IsLocal(name) || strings.Count(name, "/") != 1 {
			continue
		}
		if err := disk.RemoveIn(root, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			stuck = append(stuck, name)
		}
		_ = disk.RemoveIn(root, path.Dir(name)) // fails while the folder holds anything
	}
	return stuck
}
