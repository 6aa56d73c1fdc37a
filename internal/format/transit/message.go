// Package transit carries an authored value to or from another program, such as a plugin or the script engine.
//
// The value travels as JSON, with the bytes of its typed arrays beside it. In the JSON, {"$binary": 0, "class": name}
// stands for the first of those blobs. docs/plugins.md gives the framing.
package transit

import (
	"errors"
	"slices"

	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

const binaryKey = "$binary"

// A Message is a value on its way.
type Message struct {
	JSON  []byte
	Blobs [][]byte
}

// Encode returns the message that carries a value. It leaves the value as it is, and shares its blobs.
func Encode(value any) Message {
	m := Message{Blobs: [][]byte{}}
	marked := m.takeBlobs(value)
	m.JSON = authored.JSON(marked)
	return m
}

// takeBlobs returns a copy of a value that has a mark in place of each typed array.
func (m *Message) takeBlobs(value any) any {
	switch v := value.(type) {
	case authored.Binary:
		m.Blobs = append(m.Blobs, v.Data)
		return authored.NewObject(binaryKey, len(m.Blobs)-1, "class", v.Class)
	case []any:
		list := slices.Clone(v)
		for i, item := range list {
			list[i] = m.takeBlobs(item)
		}
		return list
	case *authored.Object:
		if v == nil {
			return nil
		}
		object := authored.NewObject()
		for name, member := range v.All() {
			object.Set(name, m.takeBlobs(member))
		}
		return object
	}
	return value
}

// Decode returns the value that a message carries.
func (m Message) Decode() (any, error) {
	root, err := jsondoc.Generated(m.JSON)
	if err != nil {
		return nil, err
	}
	value := authored.From(root)
	if len(m.Blobs) == 0 {
		return value, nil
	}
	return m.restoreBlobs(value), nil
}

// restoreBlobs replaces each mark with its typed array, in place. A mark that names no blob stays an object.
func (m Message) restoreBlobs(value any) any {
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			v[i] = m.restoreBlobs(item)
		}
	case *authored.Object:
		if at, isMark := v.Get(binaryKey).(float64); isMark && 0 <= at && at < float64(len(m.Blobs)) {
			return authored.Binary{Class: v.Text("class"), Data: m.Blobs[int(at)]}
		}
		for _, name := range v.Names() {
			if blob, isBlob := m.restoreBlobs(v.Get(name)).(authored.Binary); isBlob {
				v.Set(name, blob)
			}
		}
	}
	return value
}

// BlobSizes reads the `blobs` member, with which a frame announces the bytes that follow it.
func (m Message) BlobSizes() ([]int, error) {
	root, err := jsondoc.Generated(m.JSON)
	if err != nil {
		return nil, err
	}
	if root.Get("op").Text() == "" {
		return nil, errors.New("a frame with no op")
	}
	var sizes []int
	for _, item := range root.Get("blobs").Items() {
		size, _ := item.Int()
		sizes = append(sizes, max(size, 0))
	}
	return sizes, nil
}
