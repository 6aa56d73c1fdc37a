package graph

import (
	"context"
	"io/fs"

	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/pack"
)

// Replay returns a library for a second cook of a finished node. Whatever the first cook read is finished too, so it
// never waits.
func (n *Node) Replay() action.Library { return replay{node: n} }

type replay struct{ node *Node }

func (r replay) Asset(_ context.Context, guid pack.GUID, _ action.Purpose) (action.Shelved, error) {
	g := r.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	maker, _ := g.lookUp(r.node, want{guid: guid})
	if maker == nil {
		return action.Shelved{}, fs.ErrNotExist
	}
	return maker.shelve(guid), nil
}

func (r replay) Package(_ context.Context, packageID pack.GUID, _ action.Purpose) (string, error) {
	g := r.node.graph
	g.mu.Lock()
	defer g.mu.Unlock()
	owner, _ := g.lookUp(r.node, want{guid: packageID, isPackage: true})
	if owner == nil {
		return "", fs.ErrNotExist
	}
	return owner.path, nil
}
