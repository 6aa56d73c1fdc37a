package link

import (
	"bytes"
	"io"
	"slices"

	"github.com/packcook/packcook/pack"
)

// survivors gives the asset that stands in for each folded one. Refs of imported assets go to it, so that the GPU holds
// one copy. A folded asset keeps its row and still loads, from the same artifact.
type survivors map[pack.GUID]pack.GUID

func (s survivors) of(guid pack.GUID) pack.GUID {
	if survivor, folded := s[guid]; folded {
		return survivor
	}
	return guid
}

// A contender is an asset that may stand in for those that are equal to it.
type contender struct {
	guid pack.GUID
	// isAlone says that it has a sidecar to itself.
	isAlone bool
}

// beats prefers an asset with a sidecar of its own, which a game may well load by its GUID too. Next comes the lowest
// GUID. Those that import makes rise with time, so adding a model changes no other model's files.
func (c contender) beats(other contender) bool {
	if c.isAlone != other.isAlone {
		return c.isAlone
	}
	return c.guid.Compare(other.guid) < 0
}

func chooseSurvivors(declarations []Declaration, options Options) survivors {
	if options.KeepApart {
		return nil
	}
	best := map[pack.SHA256]contender{}
	contents := map[pack.GUID]pack.SHA256{}
	for i := range declarations {
		declaration := &declarations[i]
		for j := range declaration.Outputs {
			content := declaration.Outputs[j].Content
			if content == (pack.SHA256{}) {
				continue
			}
			next := contender{guid: declaration.Assets[j].GUID, isAlone: len(declaration.Assets) == 1}
			contents[next.guid] = content
			if leader, found := best[content]; !found || next.beats(leader) {
				best[content] = next
			}
		}
	}
	chosen := make(survivors, len(contents))
	for guid, content := range contents {
		chosen[guid] = best[content].guid
	}
	return chosen
}

// link writes the bodies that a declaration's cook has left for this step.
func (g *Generation) link(declaration *Declaration, chosen survivors) {
	var files []pack.File
	declaration.Manifest, files = declaration.Link(chosen.of)
	if len(files) > 0 {
		g.add(declaration, files)
	}
}

// add makes some files of the link step part of a declaration. A dev server gives them from memory.
func (g *Generation) add(declaration *Declaration, files []pack.File) {
	g.Files = append(g.Files, files...)
	if declaration.Live == nil {
		return
	}
	openCooked := declaration.Live.Open
	declaration.Live.Open = func(name string) (io.ReadSeekCloser, error) {
		if i := slices.IndexFunc(files, func(file pack.File) bool { return file.Name == name }); i >= 0 {
			return fileInMemory{Reader: bytes.NewReader(files[i].Data)}, nil
		}
		return openCooked(name)
	}
}

type fileInMemory struct{ *bytes.Reader }

func (fileInMemory) Close() error { return nil }
