package cook

import (
	"context"
	"errors"
	"io"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// A collection follows each time that this much has been written. An entry counts as at least entryWeight.
const collectAfterBytes, entryWeight = 128 << 20, 256 << 10

// A scopeOutput is the output of a Live. Each declaration has the head of its first asset.
type scopeOutput struct {
	scope   *ddc.Scope
	session *ddc.Session
	cache   *cache

	heads map[string]ddc.Key     // what each was last told, current or failed
	warm  map[pack.Digest]record // the entries that were current at the start, by the inputs known before a cook
	added sync.Map               // the key of each head that the session has pending

	// lost says that an entry was found damaged or gone. The repair starts a new epoch, in which each is checked again.
	lost     atomic.Bool
	epoch    int
	verified sync.Map // the stamp under which each large file was last whole
	written  atomic.Int64
}

func openScope(c *cache, root, id string) (*scopeOutput, error) {
	scope, err := ddc.OpenScope(root, id)
	if err != nil {
		return nil, err
	}
	o := &scopeOutput{scope: scope, cache: c, epoch: 1}
	o.written.Store(collectAfterBytes) // an earlier process may have left some
	if o.heads, err = scope.Currents(); err != nil {
		err = o.repair()
	}
	if err == nil {
		o.session, err = scope.NewSession(0)
	}
	if err != nil {
		return nil, errors.Join(err, scope.Close())
	}
	o.readWarm()
	return o, nil
}

func (o *scopeOutput) close() error { return errors.Join(o.session.Close(), o.scope.Close()) }

func (o *scopeOutput) repair() (err error) {
	if err = o.scope.Repair(); err == nil {
		o.heads, err = o.scope.Currents()
	}
	o.epoch++
	o.lost.Store(err != nil)
	return err
}

// keyOf covers the result too, so a producer that gives two cannot conflict with itself, and an unidentified one is never taken up again.
func keyOf(cacheKey ddc.Key, manifest []byte) ddc.Key {
	return ddc.NewKey("publication", string(cacheKey[:]), string(manifest))
}

func (o *scopeOutput) readWarm() {
	keys := slices.Collect(maps.Values(o.heads))
	records := make([]record, len(keys))
	_ = parallel.Each(context.Background(), runtime.GOMAXPROCS(0), len(keys), func(i int) error { // a bad entry is only a miss
		stored, err := o.scope.Open(keys[i])
		if err != nil {
			return nil
		}
		defer stored.Close()
		r := record{manifest: new(cooked.Manifest), placement: placement{held: keys[i]}}
		if r.manifest.UnmarshalBinary(stored.Manifest) != nil {
			return nil
		}
		if r.key = o.cache.key(entryKey, r.manifest.Inputs.Identity()); keyOf(r.key, stored.Manifest) == keys[i] {
			records[i] = r
		}
		return nil
	})
	o.warm = make(map[pack.Digest]record, len(records))
	for _, r := range records {
		if r.manifest != nil {
			static := r.manifest.Inputs
			static.Reads = nil
			o.warm[static.Identity()] = r
		}
	}
}

func (o *scopeOutput) recall(d *Declaration, inputs cooked.Inputs) (r record) {
	if len(o.warm) > 0 {
		r = o.warm[inputs.Identity()]
		r.path = d.stored
	}
	return r
}

func (o *scopeOutput) holds(_ string, r *record) bool {
	if len(r.manifest.Files) == 0 || r.epoch == o.epoch {
		return true
	}
	stored, err := o.scope.Open(r.held)
	if err != nil {
		return false
	}
	defer stored.Close()
	if stored.Validate() != nil {
		return false
	}
	r.epoch = o.epoch
	return true
}

func (o *scopeOutput) place(_ *step, manifest *cooked.Manifest, identified bool, write func(int, io.Writer) error) (placement, error) {
	if len(manifest.Assets) == 0 {
		return placement{}, nil
	}
	var cacheKey ddc.Key
	if identified {
		cacheKey = o.cache.key(entryKey, manifest.Inputs.Identity())
	}
	entry := ddc.Entry{GUID: headOf(manifest), Files: make([]pack.File, len(manifest.Files)), Copy: write}
	for i, file := range manifest.Files {
		entry.Files[i].FileInfo = file
	}
	entry.Manifest, _ = manifest.AppendBinary(make([]byte, 0, 512))
	entry.Key = keyOf(cacheKey, entry.Manifest)
	err := o.session.Add(entry)
	if err == nil {
		o.added.Store(entry.GUID, entry.Key)
		o.written.Add(max(entry.Size(), entryWeight))
	} else if !errors.Is(err, ddc.ErrInvalid) { // that would be the build cache's fault
		o.lost.Store(true)
	}
	return placement{held: entry.Key, epoch: o.epoch}, err
}

func headOf(manifest *cooked.Manifest) string { return manifest.Assets[0].GUID.String() }

func (o *scopeOutput) read(s *step, name string) ([]byte, error) {
	if err := o.session.Flush(); err != nil {
		o.lost.Store(true)
		return nil, err
	}
	file, err := o.opener(s.record.held)(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

type openFile struct {
	io.ReadSeeker
	io.Closer
}

// opener returns the files of an entry, each verified first. A large one is verified again only if its segment has changed, so a range is cheap.
func (o *scopeOutput) opener(key ddc.Key) func(name string) (io.ReadSeekCloser, error) {
	return func(name string) (io.ReadSeekCloser, error) {
		stored, err := o.scope.Open(key)
		if err != nil {
			o.lost.Store(true)
			return nil, err
		}
		i := slices.IndexFunc(stored.Files, func(file pack.FileInfo) bool { return file.Name == name })
		now, err := stored.Stamp()
		if before, _ := o.verified.Load([2]any{key, i}); err != nil || before != any(now) {
			if err := stored.CopyFile(i, io.Discard); err != nil {
				o.lost.Store(true)
				return nil, errors.Join(err, stored.Close())
			} else if stored.Files[i].Size > segmentBytes {
				o.verified.Store([2]any{key, i}, now)
			}
		}
		return openFile{stored.Reader(i), stored}, nil
	}
}

// reset discards what is pending, and repairs any damage that has been noticed.
func (o *scopeOutput) reset() error {
	o.added.Clear()
	if err := o.session.Abandon(); err != nil || o.lost.Load() {
		return o.repair()
	}
	return nil
}

func (o *scopeOutput) commit(packages []published) (err error) {
	changed := map[string]ddc.Key{}
	for _, p := range packages {
		if len(p.Bodies) == 0 {
			continue
		}
		head := headOf(p.Manifest)
		added, pending := o.added.Load(head)
		if !pending && o.heads[head] == p.held {
			continue
		}
		if changed[head] = p.held; added != any(p.held) && err == nil {
			_, err = o.session.Begin(head, p.held)
		}
	}
	if err == nil && len(changed) > 0 {
		err = o.session.Commit()
	}
	if err != nil {
		o.lost.Store(true)
		return err
	}
	maps.Copy(o.heads, changed)
	o.added.Clear()
	o.warm = nil
	o.recordFailures(packages)
	return nil
}

// recordFailures is for whoever inspects the scope, so its own errors do not matter.
func (o *scopeOutput) recordFailures(packages []published) {
	for _, p := range packages {
		if len(p.failure) == 0 || len(p.Assets) == 0 {
			continue
		}
		fault := p.failure.FirstBlocking()
		head, key := headOf(p.Manifest), ddc.NewKey("failure", fault.Message)
		if o.heads[head] == key {
			continue
		}
		if lease, _, err := o.scope.Begin(head, key); err == nil {
			_ = o.scope.Fail(lease, string(fault.Code), fault.Message)
		}
		o.heads[head] = key
	}
}

// collect reports whether it was time to.
func (o *scopeOutput) collect(packages []published) bool {
	if o.written.Load() < collectAfterBytes {
		return false
	}
	o.written.Store(0)
	o.verified.Clear()
	exists := make(map[string]bool, len(packages))
	for _, p := range packages {
		if len(p.Assets) > 0 {
			exists[headOf(p.Manifest)] = true
		}
	}
	maps.DeleteFunc(o.heads, func(head string, _ ddc.Key) bool { return !exists[head] })
	if o.scope.Retire(func(head string) bool { return exists[head] }) == nil {
		_, _ = o.scope.Collect(false) // garbage costs only space
	}
	return true
}
