// Package ies is the `ies` importer: an LM-63 photometric file becomes an ies-profile.
package ies

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/codec/lm63"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/kind"
)

// Producer handles sidecars whose importer is "ies".
type Producer struct{}

// Name implements cook.Producer.
func (Producer) Name() string { return "ies" }

// Version implements cook.Producer.
func (Producer) Version() string { return "ies/1" }

// Extensions implements cook.Importer.
func (Producer) Extensions() []string { return []string{".ies"} }

// Outline implements cook.Importer.
func (Producer) Outline(name string, source []byte) (cook.Outline, error) {
	_, err := samples(name, source)
	return cook.Outline{SubAssets: []cook.SubAsset{{Kind: kind.IESProfile}}}, err
}

// Produce implements cook.Producer.
func (Producer) Produce(_ context.Context, job *cook.Job) (assets []pack.Asset, err error) {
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
