package live

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cache"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// A scope is the output of a Live: one scope of the project's DDC, with a session that gathers the next generation.
//
// A declaration is published as a unit, so it has one head. The head is filed under the GUID of its first asset.
type scope struct {
	store   *ddc.Scope
	session *ddc.Session
	cache   *cache.Cache

	// heads has the key that each head was last given, whether it became current or failed.
	heads map[string]ddc.Key
	// pending has the key of each head that the session holds for the next commit.
	pending sync.Map
	// warm has the entries that were current when the scope was opened, by the inputs that are known before a cook.
	warm map[pack.Digest]record

	// damaged says that an entry was found broken or gone. The repair starts a new epoch, in which each entry is
	// checked again before it is used.
	damaged atomic.Bool
	epoch   int
	// written is the weight of the entries that were added since the last collection.
	written atomic.Int64
}

// A placement finds a cook's files in the scope again.
type placement struct {
	entry ddc.Key
	// epoch is that in which they were last seen to be whole.
	epoch int
}

func openScope(cache *cache.Cache, root, id string) (*scope, error) {
	store, err := ddc.OpenScope(root, id)
	if err != nil {
		return nil, err
	}
	s := &scope{store: store, cache: cache, epoch: 1}
	s.written.Store(collectAfterBytes) // An earlier process may have left garbage.
	if s.heads, err = store.Currents(); err != nil {
		err = s.repair()
	}
	if err == nil {
		s.session, err = store.NewSession(0)
	}
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	s.readWarm()
	return s, nil
}

func (s *scope) close() error { return errors.Join(s.session.Close(), s.store.Close()) }

func (s *scope) repair() (err error) {
	if err = s.store.Repair(); err == nil {
		s.heads, err = s.store.Currents()
	}
	s.epoch++
	s.damaged.Store(err != nil)
	return err
}

// reset discards what is pending, and repairs any damage that has been noticed.
func (s *scope) reset() error {
	s.pending.Clear()
	if err := s.session.Abandon(); err != nil || s.damaged.Load() {
		return s.repair()
	}
	return nil
}

// entryKey covers the result as well as its inputs. So a producer that gives two results cannot conflict with itself,
// and a result that has no cache key is never taken up again.
func entryKey(cacheKey ddc.Key, manifest []byte) ddc.Key {
	return ddc.NewKey("publication", string(cacheKey[:]), string(manifest))
}

func headOf(manifest *cooked.Manifest) string { return manifest.Assets[0].GUID.String() }

// readWarm lets a restart take up what the last server had published.
func (s *scope) readWarm() {
	keys := slices.Collect(maps.Values(s.heads))
	records := make([]record, len(keys))
	_ = parallel.Do(context.Background(), runtime.GOMAXPROCS(0), len(keys), func(i int) { // The context never ends.
		records[i] = s.readRecord(keys[i])
	})
	s.warm = make(map[pack.Digest]record, len(records))
	for _, r := range records {
		if r.Manifest != nil {
			static := r.Manifest.Inputs
			static.Reads = nil
			s.warm[static.Identity()] = r
		}
	}
}

// readRecord returns the zero record for an entry that is damaged, or that this packcook would not have made.
func (s *scope) readRecord(key ddc.Key) record {
	stored, err := s.store.Open(key)
	if err != nil {
		return record{}
	}
	defer stored.Close()
	manifest := new(cooked.Manifest)
	if manifest.UnmarshalBinary(stored.Manifest) != nil {
		return record{}
	}
	cacheKey := s.cache.Key(&manifest.Inputs)
	if entryKey(cacheKey, stored.Manifest) != key {
		return record{}
	}
	return record{Record: cache.Record{Key: cacheKey, Manifest: manifest}, Placement: placement{entry: key}}
}

// Discover implements pass.Driver.
func (s *scope) Discover(inputs *cooked.Inputs) record {
	if len(s.warm) == 0 {
		return record{}
	}
	return s.warm[inputs.Identity()]
}

// Holds implements pass.Driver.
func (s *scope) Holds(_ *step, earlier *record) bool {
	if len(earlier.Manifest.Files) == 0 || earlier.Placement.epoch == s.epoch {
		return true
	}
	stored, err := s.store.Open(earlier.Placement.entry)
	if err != nil {
		return false
	}
	defer stored.Close()
	if stored.Validate() != nil {
		return false
	}
	earlier.Placement.epoch = s.epoch
	return true
}

// Place implements pass.Driver.
func (s *scope) Place(_ *step, result pass.Placing) (placement, error) {
	manifest := result.Manifest
	if len(manifest.Assets) == 0 {
		return placement{}, nil
	}
	var cacheKey ddc.Key
	if result.Keyed {
		cacheKey = s.cache.Key(&manifest.Inputs)
	}
	entry := ddc.Entry{GUID: headOf(manifest), Files: make([]pack.File, len(manifest.Files)), Copy: result.Write}
	for i, file := range manifest.Files {
		entry.Files[i].FileInfo = file
	}
	entry.Manifest, _ = manifest.AppendBinary(make([]byte, 0, 512)) // Encoding cannot fail.
	entry.Key = entryKey(cacheKey, entry.Manifest)
	if err := s.session.Add(entry); err != nil {
		// Invalid bytes come from the build cache, so they say nothing about the scope.
		if !errors.Is(err, ddc.ErrInvalid) {
			s.damaged.Store(true)
		}
		return placement{}, err
	}
	s.pending.Store(entry.GUID, entry.Key)
	s.written.Add(max(entry.Size(), entryWeight))
	return placement{entry: entry.Key, epoch: s.epoch}, nil
}
