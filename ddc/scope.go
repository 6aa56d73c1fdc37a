package ddc

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/internal/sys/disk"
)

// DefaultLeaseTTL is how long a lease lasts with no heartbeat.
const DefaultLeaseTTL = 30 * time.Second

// A Scope is one consumer's heads and entries under a project root. Any number
// of goroutines and processes may share it. Each Scope value is one instance,
// which owns the leases that it takes.
type Scope struct {
	ID string
	ScopeLayout
	// LeaseTTL may be changed before the first lease.
	LeaseTTL time.Duration

	store    *Store
	journal  journal // guarded by the store's lock
	instance string
}

type scopeFile struct {
	SchemaVersion string `json:"schemaVersion"`
	ID            string `json:"scopeId"`
	Hash          string `json:"scopeHash"`
}

const scopeSchema = "forgeax-ddc-scope/v2"

func newScope(layout ScopeLayout, id string) *Scope {
	sc := &Scope{ID: id, ScopeLayout: layout, LeaseTTL: DefaultLeaseTTL, store: newStore(layout.Root), instance: strconv.Itoa(os.Getpid()) + ":" + rand.Text()}
	sc.journal.log, sc.store.index.durable = log{name: layout.Heads, durable: true}, true
	return sc
}

// OpenScope returns the scope with an id, and creates it if need be. Close it after use.
func OpenScope(projectDDCRoot, id string) (*Scope, error) {
	layout, err := ResolveScopeLayout(projectDDCRoot, id)
	if err != nil {
		return nil, err
	}
	sc := newScope(layout, id)
	if err := sc.create(); err != nil {
		return nil, err
	}
	return sc, nil
}

func (sc *Scope) create() error {
	return sc.store.locked(func() error {
		if _, err := sc.readFile(); err == nil {
			return sc.check()
		}
		text, err := json.Marshal(scopeFile{scopeSchema, sc.ID, sc.Hash})
		if err != nil {
			return sc.fault(ErrScopeMismatch, "a scope id in UTF-8", "other bytes")
		}
		if err := disk.Replace(sc.Scope, sc.Scope+".new", text, true); err != nil {
			return err
		}
		scopes := filepath.Dir(sc.Root)
		return disk.Sync(sc.Root, scopes, filepath.Dir(scopes), filepath.Dir(filepath.Dir(scopes)))
	})
}

// Scopes returns those that exist under a root, and changes nothing. One whose
// scope.json does not prove its id has none, and refuses to list or delete anything.
func Scopes(projectDDCRoot string) (scopes []*Scope, err error) {
	dir, err := scopesDir(projectDDCRoot)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.IsDir() {
			sc := newScope(scopeLayout(filepath.Join(dir, entry.Name())), "")
			if file, _ := sc.readFile(); scopeHash(file.ID) == sc.Hash {
				sc.ID = file.ID
			}
			scopes = append(scopes, sc)
		}
	}
	return scopes, err
}

func (sc *Scope) readFile() (file scopeFile, err error) {
	text, err := os.ReadFile(sc.Scope)
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	return file, err
}

// check proves that the folder is this scope's.
func (sc *Scope) check() error {
	if file, _ := sc.readFile(); file != (scopeFile{scopeSchema, sc.ID, sc.Hash}) || scopeHash(sc.ID) != sc.Hash {
		return sc.fault(ErrScopeMismatch, "a scope.json whose id has the hash "+sc.Hash, "the id "+strconv.Quote(file.ID))
	}
	return nil
}

func (sc *Scope) fault(code Code, expected, actual string) *Error {
	e := newError(code, expected, actual)
	e.Scope, e.HostPath = sc.ID, sc.Root
	return e
}

func (sc *Scope) damagedHeads() *Error {
	return sc.fault(ErrHeadConflict, "readable heads", "syntax-invalid")
}

// withHeads runs work on fresh heads and a fresh index. Unless it only looks, no one else can change them meanwhile.
func (sc *Scope) withHeads(onlyLook bool, work func() error) error {
	return sc.store.lockedUnless(onlyLook, func() error {
		if err := sc.journal.refresh(); err != nil {
			fault := sc.fault(ErrHeadConflict, "readable heads", "unreadable")
			fault.Detail = err.Error()
			return fault
		}
		return work()
	})
}

// Write stages and publishes entries. Take their leases first, or a collection may delete them.
func (sc *Scope) Write(entries ...Entry) ([]Outcome, error) { return sc.store.Write(entries...) }

// List returns the keys of the scope's entries, sorted.
func (sc *Scope) List() ([]Key, error) {
	if err := sc.check(); err != nil {
		return nil, err
	}
	return sc.store.List()
}

// AllocateGeneration uses up a generation for good: the requested one, or for 0 the next.
func (sc *Scope) AllocateGeneration(requested uint64) (generation uint64, err error) {
	const largest = 1<<53 - 2 // so that JavaScript can count on
	err = sc.withHeads(false, func() error {
		if generation = max(requested, sc.journal.next); requested != 0 && requested != generation || generation > largest {
			fault := sc.fault(ErrGenerationConflict, "a generation from "+strconv.FormatUint(sc.journal.next, 10)+" on", strconv.FormatUint(requested, 10))
			fault.Generation = requested
			return fault
		}
		if err := sc.journal.write(generation + 1); err != nil {
			return err
		}
		return sc.journal.sync()
	})
	return generation, err
}
