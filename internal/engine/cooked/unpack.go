package cooked

import (
	"errors"

	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Unpack reads the asset at a position of the manifest back from the cook's files, which open returns by name.
// Its refs are those that it was cooked with, so what a script reads does not depend on folding.
func (m *Manifest) Unpack(position int, open func(name string) ([]byte, error)) (*pack.Asset, error) {
	entry, err := m.entryOf(position, open)
	if err != nil {
		return nil, err
	}
	output := &m.Outputs[position]
	asset := &pack.Asset{GUID: m.Assets[position].GUID, Refs: output.Refs, Handles: output.Handles}
	asset.Payload = entry.Get("payload")
	for key, descriptor := range entry.Get("artifacts").Members() {
		stored, err := open(descriptor.Get("path").Text())
		if err != nil {
			return nil, err
		}
		artifact, err := packfile.ReadArtifact(key, descriptor, stored)
		if err != nil {
			return nil, err
		}
		asset.Artifacts = append(asset.Artifacts, artifact)
	}
	return asset, nil
}

// entryOf returns the asset at a position as its body has it.
func (m *Manifest) entryOf(position int, open func(name string) ([]byte, error)) (jsondoc.Value, error) {
	output := &m.Outputs[position]
	if len(output.Text) > 0 {
		return jsondoc.Generated(output.Text)
	}
	text, err := open(m.Bodies[output.Body].File)
	if err != nil {
		return jsondoc.Value{}, err
	}
	body, err := jsondoc.Generated(text)
	if err != nil {
		return jsondoc.Value{}, err
	}
	guid := m.Assets[position].GUID.String()
	for _, entry := range body.Get("assets").Items() {
		if entry.Get("guid").Text() == guid {
			return entry, nil
		}
	}
	return jsondoc.Value{}, errors.New("the asset " + guid + " is not in its body")
}
