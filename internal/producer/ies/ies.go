// Package ies is the `ies` importer: an LM-63 photometric file becomes an ies-profile.
package ies

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/lm63"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// Producer handles sidecars whose importer is "ies".
type Producer struct{}

// Name implements producer.Producer.
func (Producer) Name() string { return "ies" }

// Version implements producer.Producer.
func (Producer) Version() string { return "ies/1" }

// Extensions implements producer.Importer.
func (Producer) Extensions() []string { return []string{".ies"} }

// Outline implements producer.Importer.
func (Producer) Outline(name string, source []byte) (producer.Outline, error) {
	_, err := samples(name, source)
	return producer.Outline{SubAssets: []producer.SubAsset{{Kind: kind.IESProfile}}}, err
}

// Produce implements producer.Producer.
func (Producer) Produce(_ context.Context, job *producer.Job) (assets []pack.Asset, err error) {
	data, err := samples(job.Document.Source, job.Source)
	if err != nil {
		return nil, err
	}
	profile := authored.NewObject("kind", kind.IESProfile, "data", authored.Binary{Class: authored.Uint8, Data: data})
	for _, declared := range job.Document.Assets {
		asset := pack.Asset{GUID: declared.GUID}
		report := func(d *pack.Diagnostic) { job.Checker.Add(d, declared.At) }
		if declared.Kind == kind.IESProfile && kind.Produce(kind.Context{Target: job.Target, Report: report}, declared.Kind, profile, &asset) {
			assets = append(assets, asset)
		}
	}
	return assets, nil
}

func samples(name string, source []byte) (table []byte, err error) {
	distribution, err := lm63.Parse(string(source))
	if err == nil {
		source = bytes.ReplaceAll(source, []byte{0}, nil) // padding is harmless
	}
	// Even a file that parses is checked, since a conflict passes for keywords and trailing words.
	if fault := pack.SpoiledText(pack.CodeIESInvalid, name, source); fault != nil {
		return nil, fault
	} else if err == nil {
		table, err = distribution.Table(kind.IESColumns, kind.IESRows)
	}
	if fault, ok := errors.AsType[*lm63.Error](err); ok {
		if fault.Line > 0 {
			name = fmt.Sprintf("%s, line %d", name, fault.Line)
		}
		return nil, pack.Fault(pack.CodeIESInvalid, name, fault.Expected, fault.Actual, fault.Hint)
	}
	return table, err
}
