package kind

import (
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A reading is one shipped asset on its way back to the form that a script writes.
type reading struct {
	*pack.Asset
	// value starts as the payload, and is edited until it is the result.
	value *authored.Object
}

// Raise is the inverse of Produce. It takes an asset that has passed Lower, and gives it with typed arrays for its
// artifacts and GUIDs for its ref indices.
func Raise(name string, asset *pack.Asset) *authored.Object {
	r := &reading{Asset: asset, value: asObject(authored.From(asset.Payload))}
	if rules := rulesOf(pack.Current, name); rules != nil && rules.raise != nil {
		rules.raise(r)
	}
	return r.value
}

// text turns a ref index, or a list of them, into GUID text.
func (r *reading) text(value any) any { return guidsAt(r.Refs)(value) }

// bytes turns a ref index or GUID text into 16 bytes, for the fields that the engine's types give as AssetGuid.
func (r *reading) bytes(value any) any {
	if guid, ok := authored.GUID(r.text(value)); ok {
		return authored.GUIDBytes(guid)
	}
	return value
}

// restores returns the raise function of a kind whose bulk data is one artifact, under the first of some keys.
func restores(field string, keys ...string) func(*reading) {
	return func(r *reading) {
		if artifact := r.Artifact(keys...); artifact != nil {
			r.value.Set(field, byteArray(artifact.Data))
		}
	}
}
