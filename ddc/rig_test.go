package ddc

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// A rig is a scope whose tests are mostly about the asset "a". Keys are named by the content of their entries.
type rig struct {
	*Scope
	t     *testing.T
	root  string
	clock *time.Time
}

func newRig(t *testing.T) rig { return rig{t: t, root: t.TempDir(), clock: new(time.Now())}.reopen() }

// reopen returns another instance of the scope, on the same clock.
func (r rig) reopen() rig {
	r.Scope = Must(OpenScope(r.root, "editor/main"))
	r.now = func() time.Time { return *r.clock }
	return r
}

func (r rig) advance(by time.Duration) { *r.clock = r.clock.Add(by) }

// lease begins an attempt, and writes no entry.
func (r rig) lease(guid, name string) *Candidate {
	c := &Candidate{GUID: guid, Key: NewKey(name)}
	Check(r.begin(c))
	return c
}

// attempt begins an attempt on "a", and writes its entry.
func (r rig) attempt(name string) *Candidate {
	c := r.lease("a", name)
	Must(r.entries.Write(entry(name, name)))
	return c
}

// accept makes an entry current for "a".
func (r rig) accept(name string) *Candidate {
	c := r.attempt(name)
	Check(r.commit(c))
	return c
}

func (r rig) wantRefused(c *Candidate, code Code) {
	r.t.Helper()
	if err := r.commit(c); !errors.Is(err, code) {
		r.t.Fatalf("the commit gave %v, want %s", err, code)
	}
}

func (r rig) wantRestored(c *Candidate, want bool) {
	r.t.Helper()
	if got := Must(r.restore(c)); got != want {
		r.t.Fatalf("restored: %v", got)
	}
}

// wantHead checks the head of "a" through another instance. An empty name stands for no entry.
func (r rig) wantHead(wanted string, state State, current, lastKnownGood string, revision uint64) Head {
	r.t.Helper()
	keyOf := func(name string) Key {
		if name == "" {
			return Key{}
		}
		return NewKey(name)
	}
	head := Must(r.reopen().Inspect("a", NewKey(wanted)))
	rightKeys := head.Current.Key == keyOf(current) && head.LastKnownGood.Key == keyOf(lastKnownGood)
	if head.State != state || !rightKeys || head.Revision != revision {
		r.t.Fatalf("got %+v, want %s, %q, %q at %d", head, state, current, lastKnownGood, revision)
	}
	return head
}

// folder returns the files in one of the folders of the scope's store.
func (r rig) folder(name string) Files { return Read(filepath.Join(r.dir, name), true) }

func (r rig) storedBytes() (total int) {
	for _, content := range r.folder("objects") {
		total += len(content)
	}
	return total
}

func (r rig) removeSegments() { Check(os.RemoveAll(filepath.Join(r.dir, "objects"))) }

func entry(name string, contents ...string) Entry {
	e := Entry{Key: NewKey(name), Manifest: []byte("manifest of " + name), GUID: "a"}
	for _, content := range contents {
		e.Files = append(e.Files, pack.NewFile([]byte(content), ".bin"))
	}
	return e
}

// contentOf closes an entry, and returns its first file.
func contentOf(stored *Stored) string {
	defer stored.Close()
	var content bytes.Buffer
	Check(stored.CopyFile(0, &content))
	return content.String()
}

// damage changes the first occurrence of a text in those files under a folder whose names contain part.
func damage(dir, part, text string) {
	for name, content := range Read(dir, true) {
		if strings.Contains(name, part) {
			Files{name: strings.Replace(content, text, strings.Repeat("#", len(text)), 1)}.Write(dir)
		}
	}
}

// wantCode expects a complete *Error, of which a browser would not learn the root.
func wantCode(t *testing.T, err error, code Code, root string) Error {
	t.Helper()
	fault, ok := errors.AsType[*Error](err)
	if !ok || !errors.Is(err, code) {
		t.Fatalf("got %#v, want %s", err, code)
	}
	worded := fault.Hint != "" && fault.Expected != "" && fault.Actual != ""
	if !worded || len(fault.RecoveryActions) == 0 || fault.Owner != "engine-ddc" {
		t.Errorf("%#v is incomplete", fault)
	}
	browser := JSON(fault.ForBrowser())
	if strings.Contains(browser+fault.Error(), root) || !strings.Contains(browser, `"recoveryActions"`) {
		t.Errorf("a browser would get %s", browser)
	}
	return *fault
}

// sharedBlob is a file that every asset of stageAssets has.
var sharedBlob = strings.Repeat("s", 5000)

// stageAssets adds the assets "0", "1" and so on to a session, with content that starts with version.
func stageAssets(s *Session, count int, version string) (candidates []*Candidate, err error) {
	for i := range count {
		guid := strconv.Itoa(i)
		c, err := s.Begin(guid, NewKey(version, guid))
		if err == nil && !c.Hit {
			err = s.Stage(c, entry("", version+guid, sharedBlob))
		}
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, c)
	}
	return candidates, nil
}

// publishAssets commits the assets of stageAssets as a generation.
func publishAssets(sc *Scope, count int, version string) error {
	s, err := sc.NewSession(0)
	if err != nil {
		return err
	}
	_, err = stageAssets(s, count, version)
	if err == nil {
		err = s.Commit()
	}
	return errors.Join(err, s.Close())
}
