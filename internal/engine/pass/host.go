package pass

import (
	"bytes"
	"cmp"
	"io"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/cache"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// What a host asks for is applied on a result's way to the output, so the caches serve every host alike.

// scopeOf returns the scope that bodies must be bound to, or "" if they ship as they are cooked.
func scopeOf(options config.Options) string {
	if options.Target != pack.Current {
		return ""
	}
	return options.Host.Scope
}

// place puts a result into the output, and returns its manifest as it is there.
func (p *Pass[P]) place(step *Step[P], result Placing) (*cooked.Manifest, P, error) {
	result, err := p.inScope(result)
	if err != nil {
		return nil, *new(P), err
	}
	placement, err := p.driver.Place(step, result)
	return result.Manifest, placement, err
}

func (p *Pass[P]) inScope(result Placing) (Placing, error) {
	if p.scope == "" {
		return result, nil
	}
	manifest, bodies, err := result.Manifest.InScope(p.scope, func(position int) ([]byte, error) {
		var text bytes.Buffer
		err := result.Write(position, &text)
		return text.Bytes(), err
	})
	write := func(position int, w io.Writer) error {
		body, isBody := bodies[position]
		if !isBody {
			return result.Write(position, w)
		}
		_, err := w.Write(body.Data)
		return err
	}
	return Placing{Manifest: manifest, Keyed: result.Keyed, Write: write}, err
}

// settle gives a step the result that place has put into the output. The record is the cache's, and may be zero.
func (s *Step[P]) settle(record cache.Record, placed *cooked.Manifest, placement P) {
	if record.Manifest != nil && placed.Scope != "" {
		record.Manifest = placed
		record.Encoded, _ = placed.AppendBinary(nil) // Encoding cannot fail.
	}
	s.Manifest = placed
	s.Record = Record[P]{Record: record, Placement: placement}
}

// askSourcePaths lets the host name the source of each step.
func (p *Pass[P]) askSourcePaths() error {
	if p.sourcePaths == nil {
		return nil
	}
	paths := make([]string, len(p.Steps))
	for i, step := range p.Steps {
		paths[i] = step.SourcePath
	}
	names, err := p.sourcePaths(paths)
	if err != nil {
		const hint = "correct sourceIdentityFor"
		fault := pack.Fault(diag.ScanFailed, "the host's names for sources", "an answer", err.Error(), hint)
		return fault.Saying("the host could not name the sources: %v", err)
	}
	for i, step := range p.Steps {
		step.hostsSourcePath = names[i]
	}
	return nil
}

// ToLink returns the step's declaration as it stands, with the sourcePath that its rows are to have.
func (s *Step[P]) ToLink() link.Declaration {
	declaration := s.Declaration
	declaration.SourcePath = cmp.Or(s.hostsSourcePath, declaration.SourcePath)
	return declaration
}
