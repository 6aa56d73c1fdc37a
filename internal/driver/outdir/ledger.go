package outdir

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
)

const ledgerFile = ".packcook.ledger"

// A ledger lists, a line each, the files that packcook wrote and so may delete.
// A name is appended before its file is created, so a kill leaves no stray file.
// After a build it is exactly the sorted live files, and so the same on any machine.
type ledger struct {
	name string
	// text is the file as it was when the folder was locked, and earlier has its lines.
	text    string
	earlier map[string]bool

	mu       sync.Mutex
	appended *disk.File
	// claimed has the new names. It is true for those that a failed build takes back.
	claimed map[string]bool
}

func readLedger(root string) (*ledger, error) {
	name := filepath.Join(root, ledgerFile)
	data, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	l := &ledger{name: name, text: string(data), claimed: map[string]bool{}}
	l.earlier = make(map[string]bool, strings.Count(l.text, "\n")+1)
	for line := range strings.FieldsSeq(l.text) {
		l.earlier[line] = true
	}
	return l, nil
}

// claim adds the names of some files that are about to be placed.
func (l *ledger) claim(files []pack.FileInfo) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var lines []byte
	for _, file := range files {
		if _, isClaimed := l.claimed[file.Name]; isClaimed || l.earlier[file.Name] {
			continue
		}
		l.claimed[file.Name] = true
		lines = append(append(lines, '\n'), file.Name...) // The break comes first, to end any torn line.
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
func (l *ledger) adopt(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.claimed[name] {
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
	remaining := slices.Concat(stuck, live)
	slices.Sort(remaining)
	return l.rewrite(strings.Join(slices.Compact(remaining), "\n"))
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

// shippedName matches the names that packcook gives its files, in the assets folder or in one folder below it.
// The ledger is only a file, so a line that is anything else is not believed: it may name a file of the game.
var shippedName = regexp.MustCompile(`^([a-z0-9-]+/)?[0-9a-f]{32}(\.[a-z0-9]+)+$`)

// remove deletes files, and any folder that this leaves empty. It returns the files that it could not delete.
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
		if !shippedName.MatchString(name) {
			continue
		}
		if err := disk.RemoveIn(root, name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			stuck = append(stuck, name)
		}
		if folder := path.Dir(name); folder != "." {
			_ = disk.RemoveIn(root, folder) // This fails while the folder holds anything.
		}
	}
	return stuck
}
