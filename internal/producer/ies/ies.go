// Package ies is the `ies` importer. It turns an LM-63 photometric file into an ies-profile, which is a table of
// the light's relative intensity in each direction. It has no settings, and reads no file but its source.
package ies

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/internal/codec/lm63"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// Producer handles sidecars whose importer is "ies".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "ies" }

// Version implements producer.Producer.
func (Producer) Version() string { return "ies/1" }

// SelfContained implements producer.SelfContained.
func (Producer) SelfContained() {}

// Extensions implements producer.Importer.
func (Producer) Extensions() []string { return []string{".ies"} }

// Outline implements producer.Importer. It reads the whole file, so that a bad one gets no sidecar.
func (Producer) Outline(name string, source []byte) (producer.Outline, error) {
	_, err := intensities(name, source)
	return producer.Outline{SubAssets: []producer.SubAsset{{Kind: kind.IESProfile}}}, err
}

// Produce implements producer.Producer.
func (Producer) Produce(_ context.Context, job *producer.Job) ([]pack.Asset, error) {
	setting.CheckNames(job.Checker, job.Document.Root.Get("importSettings"))
	table, err := intensities(job.Document.Source, job.Source)
	if err != nil {
		return nil, err
	}
	profile := authored.NewObject("kind", kind.IESProfile, "data", authored.Binary{Class: authored.Uint8, Data: table})

	var assets []pack.Asset
	for _, declared := range job.Document.Assets {
		if declared.Kind != kind.IESProfile {
			continue
		}
		lowering := kind.Context{
			Target: job.Target,
			Report: func(d *pack.Diagnostic) { job.Checker.Add(d, declared.At) },
		}
		asset := pack.Asset{GUID: declared.GUID}
		if kind.Produce(lowering, declared.Kind, profile, &asset) {
			assets = append(assets, asset)
		}
	}
	return assets, nil
}

// intensities returns the table that the engine samples.
func intensities(name string, source []byte) ([]byte, error) {
	distribution, parseErr := lm63.Parse(string(source))
	if parseErr == nil {
		// In a file that parses, zero bytes are only padding, and no sign of the wrong encoding.
		source = bytes.ReplaceAll(source, []byte{0}, nil)
	}
	// Even a file that parses is checked, since a merge conflict passes for keywords and trailing words.
	if fault := pack.SpoiledText(diag.IESInvalid, name, source); fault != nil {
		return nil, fault
	}
	if parseErr != nil {
		return nil, diagnose(name, parseErr)
	}
	table, err := distribution.Table(kind.IESColumns, kind.IESRows)
	if err != nil {
		return nil, diagnose(name, err)
	}
	return table, nil
}

// diagnose gives an error of the parser its code and the name of its file.
func diagnose(name string, err error) error {
	fault, ok := errors.AsType[*lm63.Error](err)
	if !ok {
		return err
	}
	if fault.Line > 0 {
		name = fmt.Sprintf("%s, line %d", name, fault.Line)
	}
	return pack.Fault(diag.IESInvalid, name, fault.Expected, fault.Actual, fault.Hint)
}
