package ddc

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/ddc/internal/logfile"
	"github.com/packcook/packcook/ddc/store"
	"github.com/packcook/packcook/internal/sys/disk"
)

// A Scope is one consumer's heads and entries under a project's root. Any number of goroutines and processes may
// share it. Each Scope value is one instance, which owns the leases that it takes.
type Scope struct {
	ID string

	dir      string
	instance string
	entries  *store.Store
	now      func() time.Time
	// leaseTTL is how long a lease lasts with no heartbeat.
	leaseTTL time.Duration

	mu      sync.Mutex
	journal journal
}

// OpenScope returns the scope with an id, and creates it if need be. Close it after use.
func OpenScope(projectDDCRoot, id string) (*Scope, error) {
	dir, err := scopesDir(projectDDCRoot)
	if err != nil {
		return nil, err
	}
	if id == "" {
		return nil, newError(ErrScopeMismatch, "a scope id", "an empty one")
	}
	sc := newScope(filepath.Join(dir, scopeHash(id)), id)
	if err := sc.create(); err != nil {
		return nil, err
	}
	return sc, nil
}

func newScope(dir, id string) *Scope {
	return &Scope{
		ID:       id,
		dir:      dir,
		instance: strconv.Itoa(os.Getpid()) + ":" + rand.Text(),
		entries:  store.OpenDurable(dir),
		now:      time.Now,
		leaseTTL: 30 * time.Second,
		journal:  journal{file: logfile.Log{Name: filepath.Join(dir, "heads"), Durable: true}},
	}
}

// Close gives up the leases of this instance, and of no other.
func (sc *Scope) Close() error {
	mine := func(lease *Lease) bool { return lease.InstanceID == sc.instance }
	err := sc.withHeads(func() error { return sc.discardWhere(mine) })
	return errors.Join(err, sc.entries.Close())
}

// An identity is the content of scope.json, which proves whose folder it is in.
type identity struct {
	SchemaVersion string `json:"schemaVersion"`
	ID            string `json:"scopeId"`
	Hash          string `json:"scopeHash"`
}

func (sc *Scope) identity() identity {
	return identity{SchemaVersion: "forgeax-ddc-scope/v2", ID: sc.ID, Hash: scopeHash(sc.ID)}
}

func (sc *Scope) identityFile() string { return filepath.Join(sc.dir, "scope.json") }

func (sc *Scope) readIdentity() (found identity, err error) {
	text, err := disk.ReadFile(sc.identityFile())
	if err != nil {
		return found, err
	}
	err = json.Unmarshal(text, &found)
	return found, err
}

// checkIdentity proves that the folder is this scope's.
func (sc *Scope) checkIdentity() error {
	found, _ := sc.readIdentity() // An unreadable file proves nothing either.
	folder := filepath.Base(sc.dir)
	if found != sc.identity() || found.Hash != folder {
		expected := "a scope.json whose id has the hash " + folder
		return sc.fault(ErrScopeMismatch, expected, "the id "+strconv.Quote(found.ID))
	}
	return nil
}

// create writes scope.json unless a readable one is there, which must then be this scope's.
func (sc *Scope) create() error {
	lock, err := logfile.Lock(sc.lockFile())
	if err != nil {
		return err
	}
	defer lock.Close()
	if _, err := sc.readIdentity(); err == nil {
		return sc.checkIdentity()
	}
	text, err := json.Marshal(sc.identity())
	if err != nil {
		return sc.fault(ErrScopeMismatch, "a scope id in UTF-8", "other bytes")
	}
	if err := disk.Replace(sc.identityFile(), sc.identityFile()+".new", text, true); err != nil {
		return err
	}
	scopes := filepath.Dir(sc.dir)
	format := filepath.Dir(scopes)
	return disk.Sync(sc.dir, scopes, format, filepath.Dir(format))
}

func (sc *Scope) lockFile() string { return filepath.Join(sc.dir, "heads.lock") }

// withHeads runs work on fresh heads, which no one else can change meanwhile.
func (sc *Scope) withHeads(work func() error) error {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	lock, err := logfile.Lock(sc.lockFile())
	if err != nil {
		return err
	}
	defer lock.Close()
	return sc.afterRefresh(work)
}

// lookAtHeads runs work on fresh heads. It needs neither the lock nor the right to write, so work must change no file.
func (sc *Scope) lookAtHeads(work func() error) error {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	return sc.afterRefresh(work)
}

func (sc *Scope) afterRefresh(work func() error) error {
	if err := sc.journal.refresh(); err != nil {
		fault := sc.fault(ErrHeadConflict, "readable heads", "unreadable")
		fault.Detail = err.Error()
		return fault
	}
	return work()
}

func (sc *Scope) fault(code Code, expected, actual string) *Error {
	fault := newError(code, expected, actual)
	fault.Scope = sc.ID
	fault.HostPath = sc.dir
	return fault
}

func (sc *Scope) damagedHeads() *Error {
	return sc.fault(ErrHeadConflict, "readable heads", "syntax-invalid")
}

// lastGeneration keeps generations among the integers that JavaScript can count on from.
const lastGeneration = 1<<53 - 2

// allocateGeneration uses up a generation for good: the requested one, or for 0 the next.
func (sc *Scope) allocateGeneration(requested uint64) (generation uint64, err error) {
	err = sc.withHeads(func() error {
		generation = max(requested, sc.journal.next)
		used := requested != 0 && requested < sc.journal.next
		if used || generation > lastGeneration {
			expected := fmt.Sprintf("a generation from %d on", sc.journal.next)
			fault := sc.fault(ErrGenerationConflict, expected, strconv.FormatUint(requested, 10))
			fault.Generation = requested
			return fault
		}
		if err := sc.journal.write(transaction{Next: generation + 1}); err != nil {
			return err
		}
		return sc.journal.sync()
	})
	return generation, err
}
