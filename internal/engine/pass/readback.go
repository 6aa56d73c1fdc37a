package pass

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/graph"
	"github.com/packcook/packcook/pack"
)

// A shelf gives the files of one finished step to the cooks that read its assets.
type shelf[P any] struct {
	pass      *Pass[P]
	node      *graph.Node
	subject   *action.Subject
	manifest  *cooked.Manifest
	placement P

	// A build that is sure to fail writes no output, so the files may have to come from a second cook.
	once  sync.Once
	files []pack.File
	err   error
}

// open returns one of the step's files.
func (s *shelf[P]) open(ctx context.Context, name string) ([]byte, error) {
	listed := slices.IndexFunc(s.manifest.Files, func(file pack.FileInfo) bool { return file.Name == name })
	data, err := s.pass.driver.Open(s.placement, name)
	if err == nil && listed >= 0 && sha256.Sum256(data) == s.manifest.Files[listed].Digest {
		return data, nil
	}
	s.once.Do(func() { s.files, s.err = s.cookAgain(ctx) })
	if i := slices.IndexFunc(s.files, func(file pack.File) bool { return file.Name == name }); i >= 0 {
		return s.files[i].Data, nil
	}
	return nil, errors.Join(s.err, errors.New(s.subject.Path+" changed during the build"))
}

func (s *shelf[P]) cookAgain(ctx context.Context) ([]pack.File, error) {
	pipeline := s.pass.pipeline
	product, err := pipeline.NewReader(pipeline.Declare(s.subject.Stored, nil), s.node.Replay()).Cook(ctx)
	if err != nil {
		return nil, err
	}
	product.Memory.Release()
	if s.pass.scope == "" {
		return product.Files, nil
	}
	read := func(position int) ([]byte, error) { return product.Files[position].Data, nil }
	_, bodies, err := product.InScope(s.pass.scope, read)
	return slices.AppendSeq(product.Files, maps.Values(bodies)), err
}
