package cache

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/ddc/remote"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// transferWeight is what a download reserves for each of its bytes. It holds only two, but a few large downloads fill
// any link, and the buffers of more would only fall out of the processor's caches.
const transferWeight = 16

// A server is a remote cache. A problem with it costs one wait at most.
type server struct {
	client *remote.Client
	// Each context ends when the build does, or gives up on that direction, and takes its transfers with it.
	reading, writing         context.Context
	stopReading, stopWriting context.CancelFunc
	// problem is the first that it has had.
	problem atomic.Pointer[error]
}

// openServer returns nil if there is to be none.
func openServer(ctx context.Context, options Options) (*server, error) {
	if options.Remote == "" {
		return nil, nil
	}
	client, err := remote.Open(options.Remote, options.Timeout)
	if err != nil {
		return nil, err
	}
	s := &server{client: client}
	s.reading, s.stopReading = context.WithCancel(ctx)
	s.writing, s.stopWriting = context.WithCancel(ctx)
	if !options.Upload {
		s.stopWriting()
	}
	return s, nil
}

func (s *server) close() {
	if s != nil {
		s.stopReading()
		s.stopWriting()
		s.client.Close()
	}
}

// worked notes an error, and gives up on as much as it discredits. An upload may still heal a bad entry.
func (s *server) worked(err error, stopThisDirection func()) bool {
	if err == nil || errors.Is(err, ddc.ErrNotFound) || errors.Is(err, context.Canceled) {
		return err == nil
	}
	s.problem.CompareAndSwap(nil, &err)
	switch {
	case errors.Is(err, remote.ErrEvicted):
	case errors.Is(err, remote.ErrWrongBytes), errors.Is(err, remote.ErrRefused):
		stopThisDirection()
	default:
		s.stopReading()
		s.stopWriting()
	}
	return false
}

func (s *server) find(key ddc.Key) *remote.Found {
	found, err := s.client.Find(s.reading, key)
	if !s.worked(err, s.stopReading) {
		return nil
	}
	return found
}

func (s *server) download(found *remote.Found) bool {
	return s.worked(found.Download(s.reading), s.stopReading)
}

func (s *server) put(entry ddc.Entry) bool {
	return s.writing.Err() == nil && s.worked(s.client.Put(s.writing, entry), s.stopWriting)
}

func (s *server) diagnostics() pack.Diagnostics {
	if s == nil || s.problem.Load() == nil {
		return nil
	}
	fault := pack.Fault(pack.CodeRemoteDegraded, "the remote cache "+s.client.String(), "a working server",
		(*s.problem.Load()).Error(),
		"the output is right, and only time was lost; check the server and the credentials, which are sent only over https")
	return pack.Diagnostics{fault.AsWarning()}
}

// Shares reports whether there is a remote cache to ask.
func (c *Cache) Shares() bool { return c.remote != nil && c.identity != "" }

// Transfers returns how many look-ups are worth having under way besides the cooks, since they wait for the network.
func (c *Cache) Transfers() int {
	if !c.Shares() {
		return 0
	}
	return remote.Transfers
}

// Fetch returns the remote cache's cook for the inputs that are known before one, or a nil manifest.
// It grows memory to hold the files.
func (c *Cache) Fetch(
	ctx context.Context, inputs cooked.Inputs, present Present, memory *action.Reservation,
) (*cooked.Manifest, []pack.File) {
	var found *remote.Found
	record, hit := c.lookUp(inputs, present, func(key ddc.Key) ([]byte, bool) {
		found = c.remote.find(key)
		if found == nil {
			return nil, false
		}
		return found.Manifest, true
	})
	if !hit || memory.Resize(ctx, transferWeight*found.Size()) != nil || !c.remote.download(found) {
		return nil, nil
	}
	return record.Manifest, found.Files
}

// Upload sends a cook to the remote cache, if uploads are on.
func (c *Cache) Upload(manifest *cooked.Manifest, files []pack.File) {
	if c.remote.writing.Err() != nil {
		return
	}
	entry, list := c.entriesOf(manifest, files)
	if c.remote.put(entry) && list != nil {
		c.remote.put(*list)
	}
}
