package action

import (
	"context"
	"path"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/engine/cooked"
)

// A Closure is what the cook of one declaration will read, as far as can be told beforehand.
type Closure struct {
	// Files are sorted paths, without the declaration's own.
	Files []string
	// Parents gives the declaration of each packageId that an instance descends from.
	Parents map[string]string
	// Manifest has the declaration's own packageId, which a script tells only by running its definition.
	Manifest *cooked.Manifest
}

// Closure explores the reader's subject. A fault of the content is left for its cook to meet again.
func (r *Reader) Closure(ctx context.Context) (Closure, error) {
	closure := Closure{Parents: map[string]string{}, Manifest: r.subject.Manifest}
	outline := r.outline(ctx)
	for _, ref := range outline.Files {
		closure.add(r.locate(ctx, cooked.Read{Ref: ref})) // There is no need to read them.
	}
	if outline.Explore {
		product, err := r.run(ctx, true)
		if err != nil {
			return closure, err
		}
		product.Release()
		closure.Manifest = product.Manifest
	}
	for read, found := range r.answers {
		closure.add(r.locate(ctx, read))
		if found.err != nil {
			continue
		}
		switch read.Kind {
		case cooked.ReadPackage:
			closure.Parents[read.Ref] = found.path
		case cooked.ReadModule, cooked.ReadNearbyModule:
			closure.Files = append(closure.Files, path.Join(found.path, "package.json"))
		}
	}
	slices.Sort(closure.Files)
	isOwn := func(name string) bool { return name == r.subject.Stored }
	closure.Files = slices.DeleteFunc(slices.Compact(closure.Files), isOwn)
	return closure, nil
}

// outline asks an importer which files a source names. Only running its producer tells what a Pack or a script reads.
func (r *Reader) outline(ctx context.Context) (outline producer.Outline) {
	if !r.subject.Imported() {
		return producer.Outline{Explore: true}
	}
	importer, isImporter := r.pipeline.producers[r.subject.Producer].(producer.Importer)
	if !isImporter || isSelfContained(importer, r.subject.Source) {
		return producer.Outline{Files: []string{r.subject.Source}}
	}
	content := r.fetch(ctx, cooked.Read{Ref: r.subject.Source}).Data
	if surveyor, isSurveyor := importer.(extended.Surveyor); isSurveyor {
		// The reader keeps what is sought, so that joins the closure.
		survey, _ := surveyor.Survey(r.subject.Source, content, &environment{ctx: ctx, reader: r})
		return survey.Outline
	}
	outline, _ = importer.Outline(r.subject.Source, content)
	return outline
}

func isSelfContained(importer producer.Importer, source string) bool {
	if byName, ok := importer.(extended.SelfContainedByName); ok {
		return byName.IsSelfContained(source)
	}
	_, ok := importer.(producer.SelfContained)
	return ok
}

func (c *Closure) add(found place, err error) {
	if found.isFile && err == nil {
		c.Files = append(c.Files, found.name)
	}
}
