package sidecar

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/author/usage"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// An item is one source on its way through an import. It is inspected, then planned, then written.
type item struct {
	// source is its path, and sidecar the path that its sidecar is to have.
	source, sidecar string
	// existing is its sidecar as it was read, which may lie at another path. It is nil for a new source.
	existing *file
	// copied is nil unless existing holds GUIDs that are another's.
	copied *copying
	// importer is nil for the copy of a sidecar that names a plugin's.
	importer producer.Importer

	outline    producer.Outline
	signatures signatures
	// parts are the paths of the other files that belong to the source.
	parts []string
	// use is set for a loose image whose sidecar is to name another use than it does.
	use *usage.Decision

	change    Change
	subAssets []subAsset
	// text is what the sidecar is to hold, or nil if it needs no writing.
	text []byte
	// fits says that the sidecar is not outdated, even if there is a text to write.
	fits bool
	// dropped warns of the GUIDs that text no longer has.
	dropped     pack.Diagnostics
	diagnostics pack.Diagnostics
}

func (it *item) report(file string, d *pack.Diagnostic) {
	it.diagnostics = append(it.diagnostics, d.At(file, pack.Position{}))
}

// inspect asks the importer what the source holds.
func (it *item) inspect(project *source.Project) {
	content, err := project.Load(it.source)
	if err == nil {
		it.signatures.Source = signatureOf(content.Digest)
		err = it.describe(project, content.Data)
	}
	if err != nil {
		it.report(it.source, pack.Diagnose(err))
	}
}

func (it *item) describe(project *source.Project, data []byte) (err error) {
	if it.importer == nil {
		return nil
	}
	if surveyor, ok := it.importer.(extended.Surveyor); ok {
		return it.survey(project, surveyor, data)
	}
	if it.outline, err = it.importer.Outline(path.Base(it.source), data); err != nil {
		return err
	}
	it.keepChosenKind()
	for _, ref := range it.outline.Files {
		if part, err := project.Resolve(it.source, ref); err == nil {
			it.parts = append(it.parts, part)
		}
	}
	if signer, ok := it.importer.(producer.Signer); ok && !it.recallObjects() {
		return it.signObjects(project, signer, data)
	}
	return nil
}

func (it *item) survey(project *source.Project, surveyor extended.Surveyor, data []byte) error {
	survey, err := surveyor.Survey(path.Base(it.source), data, partSeeker{project: project, item: it})
	if err != nil {
		return err
	}
	it.outline = survey.Outline
	if !it.recallObjects() {
		it.keepSignatures(survey.Sign())
	}
	return nil
}

// A partSeeker implements extended.Seeker, and notes each file that it finds as a part of an item.
type partSeeker struct {
	project *source.Project
	item    *item
}

func (s partSeeker) Seek(_, written string) ([]byte, error) {
	part, err := s.project.Seek(s.item.source, written)
	if err != nil {
		return nil, err
	}
	s.item.parts = append(s.item.parts, part)
	content, err := s.project.Load(part)
	return content.Data, err
}

// keepChosenKind lets a sidecar keep the kind, and so the GUID, of an object that could be of several kinds.
func (it *item) keepChosenKind() {
	if it.existing == nil || len(it.existing.subAssets) != 1 || len(it.outline.SubAssets) != 1 {
		return
	}
	object := &it.outline.SubAssets[0]
	if chosen := it.existing.subAssets[0].Kind; slices.Contains(object.OtherKinds, chosen) {
		object.Kind = chosen
	}
}

// recallObjects spares decoding a source that is in one file and is as the last import saw it.
func (it *item) recallObjects() bool {
	if it.existing == nil || len(it.parts) > 0 || it.existing.noted.Source != it.signatures.Source {
		return false
	}
	it.signatures.Objects = it.existing.noted.Objects
	return true
}

func (it *item) signObjects(project *source.Project, signer producer.Signer, data []byte) error {
	read := func(ref string) ([]byte, error) {
		part, err := project.Resolve(it.source, ref)
		if err != nil {
			return nil, err
		}
		content, err := project.Load(part)
		return content.Data, err
	}
	digests, err := signer.Signatures(path.Base(it.source), data, read)
	it.keepSignatures(digests)
	return err
}

func (it *item) keepSignatures(digests []pack.Digest) {
	it.signatures.Objects = map[string]signature{}
	for i, digest := range digests {
		if signed := signatureOf(digest); signed != "" {
			it.signatures.Objects[it.outline.SubAssets[i].Key] = signed
		}
	}
}

// takeOver gives the item the sidecar of the file that it was. A sidecar with a name of its own stays where it is.
func (it *item) takeOver(sidecar *file) {
	it.existing = sidecar
	it.keepChosenKind()
	it.sidecar = sidecar.path
	if sidecar.isBesideSource() {
		it.sidecar = it.source + pack.SuffixSidecar
	}
}

// sourceRef returns the name by which the item's sidecar refers to its source.
func (it *item) sourceRef() string {
	ref, err := filepath.Rel(path.Dir(it.sidecar), it.source)
	if err != nil {
		return path.Base(it.source) // only the way back into the project from a root above it has no relative path
	}
	return filepath.ToSlash(ref)
}
