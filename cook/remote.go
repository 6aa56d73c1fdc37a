package cook

import (
	"context"
	"errors"
	"math"
	"sync/atomic"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/ddc/remote"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// transferWeight is what a download reserves for each of its bytes. It holds only two, but a few
// large ones fill any link, and the buffers of more would only fall out of the processor's caches.
const transferWeight = 16

// A remoteCache is a build's view of the server. Nothing that goes wrong with it
// fails the build: it costs one wait at most, and one warning.
type remoteCache struct {
	client *remote.Client
	// Each context ends when the build does, or gives up on that direction, and takes its transfers with it.
	reading, writing         context.Context
	stopReading, stopWriting context.CancelFunc
	problem                  atomic.Pointer[error] // the first
}

// openRemote returns nil if there is to be none.
func openRemote(ctx context.Context, options Options) (*remoteCache, error) {
	if options.RemoteCache == "" {
		return nil, nil
	}
	client, err := remote.Open(options.RemoteCache, options.RemoteTimeout)
	if err != nil {
		return nil, err
	}
	r := &remoteCache{client: client}
	r.reading, r.stopReading = context.WithCancel(ctx)
	if r.writing, r.stopWriting = context.WithCancel(ctx); !options.RemoteUpload {
		r.stopWriting()
	}
	return r, nil
}

func (r *remoteCache) close() {
	if r != nil {
		r.stopReading()
		r.stopWriting()
		r.client.Close()
	}
}

// worked notes an error, and gives up on as much as it discredits. An upload may still heal a bad entry.
func (r *remoteCache) worked(err error, stopThisDirection func()) bool {
	if err == nil || errors.Is(err, ddc.ErrNotFound) || errors.Is(err, context.Canceled) {
		return err == nil
	}
	r.problem.CompareAndSwap(nil, &err)
	switch {
	case errors.Is(err, remote.ErrEvicted):
	case errors.Is(err, remote.ErrWrongBytes), errors.Is(err, remote.ErrRefused):
		stopThisDirection()
	default:
		r.stopReading()
		r.stopWriting()
	}
	return false
}

func (r *remoteCache) diagnostics() pack.Diagnostics {
	if r == nil || r.problem.Load() == nil {
		return nil
	}
	return pack.Diagnostics{pack.Fault(pack.CodeRemoteDegraded, "the remote cache "+r.client.String(), "a working server", (*r.problem.Load()).Error(),
		"the output is right, and only time was lost; check the server and the credentials, which are sent only over https").AsWarning()}
}

// shares reports whether a declaration is worth a round trip. Every machine decides alike.
func (b *build) shares(d *Declaration, files *reader) bool {
	if b.remote == nil || b.cache.identity == "" {
		return false
	}
	quick, knows := b.pipeline.producers.byName[d.Producer].(producer.Quick)
	switch {
	case !knows:
		return true
	case !d.Imported():
		return len(b.Cookers) > 0 || !quick.Quick(jsondoc.Value{}, 0)
	}
	sidecar, size := d.document, math.MaxInt
	if sidecar == nil {
		sidecar = b.pipeline.Declare(d.stored, nil).document
	}
	if !files.droppedLarge {
		size = len(files.digest(cooked.Read{Ref: d.Source}).Data)
	}
	return sidecar != nil && !quick.Quick(sidecar.Root.Get("importSettings"), size)
}

// fetch returns the product of some inputs from the server, or nil.
func (b *build) fetch(d *Declaration, inputs cooked.Inputs, files *reader) *Product {
	r := b.remote
	var found *remote.Found
	hit := b.cache.lookUp(inputs, files, func(key ddc.Key) (manifest []byte, ok bool) {
		var err error
		if found, err = r.client.Find(r.reading, key); r.worked(err, r.stopReading) {
			return found.Manifest, true
		}
		return nil, false
	})
	if hit.manifest == nil {
		return nil
	}
	product := &Product{Package: d.Package, identified: true, memory: &reservation{budget: b.pipeline.producers.memory}}
	if product.memory.resize(r.reading, transferWeight*found.Size()) != nil || !r.worked(found.Download(r.reading), r.stopReading) {
		product.Release()
		return nil
	}
	product.Manifest, product.Files = hit.manifest, found.Files
	return product
}

func (b *build) upload(product *Product) {
	r := b.remote
	if r.writing.Err() != nil {
		return
	}
	entry, list := b.cache.entriesOf(product)
	if r.worked(r.client.Put(r.writing, entry), r.stopWriting) && list != nil {
		r.worked(r.client.Put(r.writing, *list), r.stopWriting)
	}
}
