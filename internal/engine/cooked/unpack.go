package cooked

import (
	"errors"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Unpack reads the asset at a position of the manifest back from the shipped files, which open returns by name.
func (m *Manifest) Unpack(position int, open func(name string) ([]byte, error)) (*pack.Asset, error) {
	text, err := open(m.Bodies[position/MaxBodyAssets].File)
	if err != nil {
		return nil, err
	}
	body, err := jsondoc.Generated(text)
	if err != nil {
		return nil, err
	}
	output := &m.Outputs[position]
	asset := &pack.Asset{GUID: m.Assets[position].GUID, Refs: output.Refs, Handles: output.Handles}
	for _, entry := range body.Get("assets").Items() {
		if entry.Get("guid").Text() != asset.GUID.String() {
			continue
		}
		asset.Payload = entry.Get("payload")
		for key, descriptor := range entry.Get("artifacts").Members() {
			stored, err := open(descriptor.Get("path").Text())
			artifact, unwrapErr := pack.ReadArtifact(key, descriptor, stored)
			if err = errors.Join(err, unwrapErr); err != nil {
				return nil, err
			}
			asset.Artifacts = append(asset.Artifacts, artifact)
		}
	}
	return asset, nil
}
