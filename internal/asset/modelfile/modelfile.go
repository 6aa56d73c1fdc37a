// Package modelfile makes a whole importer out of the parser of a model format.
//
// A format's package implements Reader, and names Importer[reader] as its producer. Outlines, signatures and cooks then
// all come from that one parse. This package also finds the files that a model names, wherever its author had them.
package modelfile

import (
	"context"
	"io/fs"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/lower"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A Reader parses one format. Its zero value must work.
type Reader interface {
	// Name, Version and Extensions are those of producer.Importer.
	Name() string
	Version() string
	Extensions() []string
	// Parse returns the model in a file. Its errors are diagnostics, made by Fault.
	Parse(file *File) (*model.Model, error)
}

// An Importer is the producer of the format that R parses.
type Importer[R Reader] struct{ reader R }

// Name implements producer.Producer.
func (i Importer[R]) Name() string { return i.reader.Name() }

// Version implements producer.Producer.
func (i Importer[R]) Version() string { return i.reader.Version() }

// Extensions implements producer.Importer.
func (i Importer[R]) Extensions() []string { return i.reader.Extensions() }

// Outline implements producer.Importer. It takes the files that the model names to be absent.
func (i Importer[R]) Outline(name string, source []byte) (producer.Outline, error) {
	survey, err := i.Survey(name, source, nowhere{})
	return survey.Outline, err
}

// Survey implements extended.Surveyor.
func (i Importer[R]) Survey(name string, source []byte, files extended.Seeker) (extended.Survey, error) {
	parsed, err := i.Open(name, source, files)
	if err != nil {
		return extended.Survey{}, err
	}
	outline := lower.Outline(parsed)
	outline.Settings = i.newSettings()
	return extended.Survey{Outline: outline, Sign: func() []pack.Digest { return lower.Signatures(parsed) }}, nil
}

// Produce implements producer.Producer.
func (i Importer[R]) Produce(ctx context.Context, job *producer.Job) ([]pack.Asset, error) {
	parsed, err := i.open(job.Document.Source, job.Source, extended.Of(job), settings{job: job})
	if err != nil {
		return nil, err
	}
	return lower.Cook(ctx, job, parsed)
}

// Open parses a source. files may be nil, for a source that is alone.
func (i Importer[R]) Open(name string, source []byte, files extended.Seeker) (*model.Model, error) {
	if files == nil {
		files = nowhere{}
	}
	return i.open(name, source, files, settings{defaults: i.newSettings()})
}

func (i Importer[R]) open(name string, source []byte, files extended.Seeker, given settings) (*model.Model, error) {
	if err := CheckMerged(name, source); err != nil {
		return nil, err
	}
	file := &File{Data: source, settings: given, files: files, missing: map[int]bool{}}
	file.Log = (&model.Source{File: name, Format: formatNamed(i.Name())}).NewLog()
	parsed, err := i.reader.Parse(file)
	if err != nil {
		return nil, err
	}
	file.unbindMissing(parsed)
	parsed.Source = *file.Source
	parsed.Warnings = file.Warnings
	return parsed, nil
}

func formatNamed(name string) model.Format {
	return model.Format{
		Name:       name,
		Invalid:    diag.ModelInvalid,
		OutOfRange: diag.ModelInvalid,
		TooLarge:   diag.ModelTooLarge,
		PastLimit:  diag.ModelPastLimit,
		Dropped:    diag.ModelDropped,
		Repaired:   diag.ModelRepaired,
		Hint:       "export the model again",
	}
}

// nowhere is a project with no other files.
type nowhere struct{}

func (nowhere) Seek(string, string) ([]byte, error) { return nil, fs.ErrNotExist }
