package outdir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/packcook/packcook/internal/sys/disk"
)

const ledgerFile = ".packcook.ledger"

// A ledger lists, a line each, the files that packcook wrote and so may delete. Of two lines for one name, the later
// holds. A line has one of three forms:
//
//	+NAME       It is about to be created, and no index has named it. A kill may have left half of it.
//	NAME        The index names it, or the one that is about to replace the index does.
//	NAME TIME   It is kept for the players of an index that was replaced at that time.
//
// The first two are appended before the step that they announce, so a kill leaves no stray file, and none that players
// need looks older than it is. After a build that keeps nothing, the ledger is exactly the sorted live files, and so
// the same on any machine.
type ledger struct {
	name string
	// text is the file as it was when the folder was locked, and earlier has its lines.
	text    string
	earlier map[string]standing

	mu       sync.Mutex
	appended *disk.File
	// claimed has the new names. It is true for those that a failed build takes back.
	claimed map[string]bool
	// committed says that the generation has gone live, so nothing is taken back.
	committed bool
}

// A standing is what a line of the ledger says of its file. The zero standing says that no index has named it.
type standing struct {
	published bool
	// replaced is when the last index that named the file was replaced, or zero if that is not known to have happened.
	replaced time.Time
}

const unpublishedMark = "+"

func parseLine(line string) (name string, s standing) {
	name, replaced, isKept := strings.Cut(strings.TrimSpace(line), " ")
	name, unpublished := strings.CutPrefix(name, unpublishedMark)
	s.published = !unpublished
	if isKept {
		s.replaced, _ = time.Parse(time.RFC3339Nano, replaced) // After damage, the file's time starts anew.
	}
	return name, s
}

func (s standing) line(name string) string {
	switch {
	case !s.published:
		return unpublishedMark + name
	case s.replaced.IsZero():
		return name
	}
	return name + " " + s.replaced.UTC().Format(time.RFC3339Nano)
}

func readLedger(root string) (*ledger, error) {
	name := filepath.Join(root, ledgerFile)
	data, err := disk.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	l := &ledger{name: name, text: string(data), claimed: map[string]bool{}}
	l.earlier = make(map[string]standing, strings.Count(l.text, "\n")+1)
	for line := range strings.Lines(l.text) {
		file, s := parseLine(line)
		l.earlier[file] = s
	}
	return l, nil
}

// claim adds the names of some files that are about to be placed.
func (l *ledger) claim(names []string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var lines []string
	for _, name := range names {
		_, isClaimed := l.claimed[name]
		_, isListed := l.earlier[name]
		if !isClaimed && !isListed {
			l.claimed[name] = true
			lines = append(lines, standing{}.line(name))
		}
	}
	return l.append(lines)
}

// announce marks the files of an index that is about to go live, among them any kept one that it takes up again.
func (l *ledger) announce(live []string) error {
	var lines []string
	for _, name := range live {
		if s := l.earlier[name]; !s.published || !s.replaced.IsZero() {
			lines = append(lines, name)
		}
	}
	return l.append(lines)
}

func (l *ledger) append(lines []string) error {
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
	// The break comes first, to end any torn line.
	_, err := l.appended.Write([]byte("\n" + strings.Join(lines, "\n")))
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
		l.earlier[name] = standing{}
	}
	clear(l.claimed)
	l.committed = true
}

func (l *ledger) prune(assets string, live []string, retention Retention) error {
	l.commit()
	for _, name := range live {
		delete(l.earlier, name)
	}
	lines := slices.Clone(live)
	var expired []string
	for name, s := range l.earlier {
		if s.replaced.IsZero() {
			s.replaced = retention.Now
			l.earlier[name] = s
		}
		if s.published && retention.keeps(name, s.replaced) && shippedName.MatchString(name) {
			lines = append(lines, s.line(name))
		} else {
			expired = append(expired, name)
		}
	}
	for _, stuck := range remove(assets, expired) {
		lines = append(lines, l.earlier[stuck].line(stuck))
	}
	slices.Sort(lines)
	return l.rewrite(strings.Join(slices.Compact(lines), "\n"))
}

func (l *ledger) close(assets string) error {
	var added []string
	for name, ours := range l.claimed {
		if ours {
			added = append(added, name)
		}
	}
	stuck := remove(assets, added)
	if l.committed || len(stuck) > 0 {
		return l.stopAppending()
	}
	return l.rewrite(l.text)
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
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return names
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
