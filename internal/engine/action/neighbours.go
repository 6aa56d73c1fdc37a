package action

import (
	"context"
	"sync"

	"github.com/packcook/packcook/pack"
)

// neighbours is a reader's use of its library. It makes one call at a time, however many goroutines a producer has.
type neighbours struct {
	mu      sync.Mutex
	library Library
	// pause, while a cook runs, gives back its core and its memory, and returns the function that takes them again.
	// The cook that it is about to wait for may need both.
	pause func() (resume func(context.Context) error)
	// paths remembers the packages that were found, since each file of an instance's script is read through one.
	paths map[pack.GUID]string
}

func (n *neighbours) asset(ctx context.Context, guid pack.GUID, purpose Purpose) (asset Shelved, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	err = n.paused(ctx, func() (err error) {
		asset, err = n.library.Asset(ctx, guid, purpose)
		return err
	})
	return asset, err
}

// declaration returns the path of the declaration that has a packageId.
func (n *neighbours) declaration(ctx context.Context, packageID pack.GUID, purpose Purpose) (path string, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if path, known := n.paths[packageID]; known {
		return path, nil
	}
	err = n.paused(ctx, func() (err error) {
		path, err = n.library.Package(ctx, packageID, purpose)
		return err
	})
	if err != nil {
		return "", err
	}
	if n.paths == nil {
		n.paths = map[pack.GUID]string{}
	}
	n.paths[packageID] = path
	return path, nil
}

// unpack reads an asset back from its files. That can take a second cook of its declaration, so it pauses too.
func (n *neighbours) unpack(ctx context.Context, shelved Shelved) (asset *pack.Asset, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	err = n.paused(ctx, func() (err error) {
		asset, err = shelved.Manifest.Unpack(shelved.Position, shelved.Open)
		return err
	})
	return asset, err
}

func (n *neighbours) paused(ctx context.Context, wait func() error) (err error) {
	if n.pause == nil {
		return wait()
	}
	resume := n.pause()
	defer func() {
		if interruption := resume(ctx); interruption != nil {
			err = interruption
		}
	}()
	return wait()
}
