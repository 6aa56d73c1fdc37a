package store

import (
	"encoding/hex"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/pack"
)

// A Key names an entry by everything that decides its content.
type Key [32]byte

// NewKey hashes ingredients. Their order and their boundaries count.
func NewKey(ingredients ...string) Key {
	encoded := wire.Append(make([]byte, 0, 256), &ingredients, describeIngredients)
	return Key(pack.DigestOf(encoded))
}

func describeIngredients(c *wire.Codec, list *[]string) { wire.Slice(c, list, wire.String) }

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// MarshalText gives the key in hexadecimal.
func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// UnmarshalText reads 64 hexadecimal digits.
func (k *Key) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(k)) {
		return hex.ErrLength
	}
	_, err := hex.Decode(k[:], text)
	return err
}
