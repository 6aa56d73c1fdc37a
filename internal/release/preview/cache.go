package preview

import (
	"cmp"
	"errors"
	"image"
	"sync"

	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/stage"
)

// maxCachedBytes is about the most that a TextureCache holds.
const maxCachedBytes = 64 << 20

// A TextureCache keeps decoded textures by their content, so it serves one release after another. When it is full it
// starts again. The zero value is ready for use.
type TextureCache struct {
	mu      sync.Mutex
	decoded map[textureKey]func() ([]*image.NRGBA, error)
	bytes   int
}

type textureKey struct {
	file, payload string
	side          int
}

// Within returns a function that gives the textures of a release, with no side longer than some length.
func (c *TextureCache) Within(r *release.Release, side int) stage.Textures {
	return func(a *release.Asset) ([]*image.NRGBA, error) {
		if len(a.Artifacts) == 0 {
			return nil, errors.New("it has no texels")
		}
		file := a.Artifacts[0]
		key := textureKey{file: cmp.Or(file.Digest, file.Name), payload: a.Payload().JSON(), side: side}
		levels, err := c.entry(key, func() ([]*image.NRGBA, error) { return c.decode(r, a, side) })()
		if err != nil {
			c.forget(key) // A dev server may yet repair the file.
		}
		return levels, err
	}
}

func (c *TextureCache) entry(key textureKey, decode func() ([]*image.NRGBA, error)) func() ([]*image.NRGBA, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.decoded == nil || c.bytes > maxCachedBytes {
		c.decoded = map[textureKey]func() ([]*image.NRGBA, error){}
		c.bytes = 0
	}
	if c.decoded[key] == nil {
		c.decoded[key] = sync.OnceValues(decode)
	}
	return c.decoded[key]
}

func (c *TextureCache) forget(key textureKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.decoded, key)
}

func (c *TextureCache) decode(r *release.Release, a *release.Asset, side int) ([]*image.NRGBA, error) {
	texture, err := OpenTexture(r, a)
	if err != nil {
		return nil, err
	}
	picture, err := texture.Within(side)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	c.bytes += len(picture.Pix) * 4 / 3 // The smaller levels add a third.
	c.mu.Unlock()
	return resample.Chain(picture, texture.content), nil
}
