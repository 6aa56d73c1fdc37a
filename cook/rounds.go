package cook

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync"

	"github.com/packcook/packcook/ddc/remote"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// updateAll brings every declaration up to date. A script may read any asset,
// and nobody knows what a script makes until it has run. So cooks go in rounds:
// one that asks for something unknown steps back, and runs again once that
// exists. Only when no cook can go on is "absent" an answer. No result depends
// on which cook of a round was first.
func (b *build) updateAll(ctx context.Context, steps []*step) error {
	library := &b.pipeline.Library
	library.incomplete = true
	ready, waiting := split(steps, func(s *step) bool { return !s.declaration.Scripted() })
	for {
		if err := b.round(ctx, ready); err != nil {
			return err
		}
		finished, stepped := split(ready, func(s *step) bool { return len(s.waits) == 0 })
		if waiting = append(waiting, stepped...); len(waiting) > 0 {
			finished, waiting = settle(waiting, finished)
		}
		if b.settled(finished); len(waiting) == 0 {
			return nil
		}
		b.shelve(ctx, finished, waiting)
		library.incomplete = true
		ready, waiting = split(waiting, func(s *step) bool { return len(s.waits) == 0 || slices.ContainsFunc(s.waits, library.answers) })
		if ready = append(ready, b.promote(waiting)...); len(ready) > 0 {
			continue
		}
		// Those that did without the same things last time go first, so that a build with no change runs nothing.
		library.incomplete = false
		ready, waiting = split(waiting, func(s *step) bool { return !s.answered && s.waits[0].Absent() })
		if len(ready) == 0 {
			ready, waiting = split(waiting, func(s *step) bool { return !s.answered })
		}
		if len(ready) == 0 { // each needs another's output; finalize names the cycle
			b.settled(waiting)
			return nil
		}
	}
}

// promote returns the deferred declarations whose assets some cooks wait for.
func (b *build) promote(waiting []*step) (promoted []*step) {
	for _, s := range waiting {
		for _, read := range s.waits {
			if owner := b.deferred[read.Ref]; owner != nil {
				for _, asset := range owner.declaration.Assets {
					delete(b.deferred, asset.GUID.String())
				}
				promoted = append(promoted, owner)
			}
		}
	}
	return promoted
}

func split(steps []*step, first func(*step) bool) (those, rest []*step) {
	for _, s := range steps {
		if first(s) {
			those = append(those, s)
		} else {
			rest = append(rest, s)
		}
	}
	return those, rest
}

func (b *build) round(ctx context.Context, steps []*step) error {
	workers := b.Jobs
	if b.remote != nil {
		workers += remote.Transfers // these wait for the network, not for a core
	}
	return parallel.Each(ctx, workers, len(steps), func(i int) error {
		s := steps[i]
		*s = step{declaration: s.declaration, earlier: s.earlier, forced: s.forced}
		err := b.update(ctx, s)
		if s.answered = !b.pipeline.Library.incomplete; s.answered {
			s.waits = slices.DeleteFunc(slices.Clone(s.Inputs.Reads), func(read cooked.Read) bool {
				return !read.Absent() || read.Kind != cooked.ReadAsset && read.Kind != cooked.ReadPackage
			})
		}
		if len(s.waits) == 0 {
			b.finished(s)
		}
		return err
	})
}

// finished notes a step whose result is final.
func (b *build) finished(s *step) {
	if s.Diagnostics.Blocked() {
		b.doomed.Store(true)
	}
	if b.Progress != nil && !s.counted {
		b.Progress(int(b.done.Add(1)), b.total, s.Path)
	}
	s.counted = true
}

func (b *build) settled(steps []*step) {
	for _, s := range steps {
		b.finished(s)
	}
}

// settle finishes the cooks that did without something, unless another has made it after all, or looks as if it would.
func settle(waiting, finished []*step) (done, rest []*step) {
	if !slices.ContainsFunc(waiting, func(s *step) bool { return s.answered }) {
		return finished, waiting
	}
	makers := map[string]*step{}
	for _, s := range slices.Concat(waiting, finished) {
		for _, asset := range s.Assets {
			makers[asset.GUID.String()] = s
		}
		for _, guid := range s.Mentioned {
			makers[guid.String()] = s
		}
	}
	done, rest = split(waiting, func(s *step) bool {
		madeByAnother := func(read cooked.Read) bool { return makers[read.Ref] != nil && makers[read.Ref] != s }
		return s.answered && !s.Diagnostics.Blocked() && !slices.ContainsFunc(s.waits, madeByAnother)
	})
	return append(finished, done...), rest
}

// shelve lets later rounds read what is finished. A parent need not be finished for its instances to find it.
func (b *build) shelve(ctx context.Context, finished, waiting []*step) {
	for _, s := range finished {
		b.pipeline.Library.AddAssets(s.Manifest, b.opener(ctx, s))
	}
	for _, s := range slices.Concat(finished, waiting) {
		b.pipeline.Library.AddPackage(s.Facts.PackageID, s.declaration.stored)
	}
}

// opener returns a step's files from the output or, in a build that writes none, from a second cook.
func (b *build) opener(ctx context.Context, s *step) func(name string) ([]byte, error) {
	again := sync.OnceValues(func() ([]pack.File, error) {
		unbudgeted := *b.pipeline // the cook that asks may hold all the budget
		unbudgeted.producers = b.pipeline.producers.withOwnBudget()
		product, err := unbudgeted.Cook(ctx, unbudgeted.Declare(s.declaration.stored, nil))
		if err != nil {
			return nil, err
		}
		return product.Files, nil
	})
	return func(name string) ([]byte, error) {
		want := s.Files[slices.IndexFunc(s.Files, func(file pack.FileInfo) bool { return file.Name == name })]
		if data, err := b.out.read(s, name); err == nil && sha256.Sum256(data) == want.Digest {
			return data, nil
		}
		files, err := again()
		if i := slices.IndexFunc(files, func(file pack.File) bool { return file.Name == name }); i >= 0 {
			return files[i].Data, nil
		}
		return nil, errors.Join(err, errors.New(s.Path+" changed during the build"))
	}
}
