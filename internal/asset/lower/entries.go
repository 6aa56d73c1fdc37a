package lower

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/pack"
)

// An object is what an asset stands for. One that a sidecar declares has only a kind and an index.
//
// The other fields mark a derived asset: a second form of an object, which the engine needs in order to draw the model
// rightly. Sidecars do not list those, so they stay valid for the engine's tools and when the art changes. A derived
// asset's GUID follows from that of a declared one, and so is just as stable.
type object struct {
	kind string
	// index is the position in the model's list, or for a texture in the pictures.
	index int

	// mirrored marks the mirror image of a mesh, and the skeleton and skin that move such a mesh.
	mirrored bool
	// partial marks a skeleton or skin with only the joints of one mesh.
	partial bool
	mesh    int
	// use marks a texture for a second use of a picture.
	use texture.Use
}

// as returns the object of another kind that goes with this one.
func (o object) as(assetKind string) object {
	o.kind = assetKind
	return o
}

// want adds an asset to be made.
func (l *lowering) want(o object, entry pack.Declared) {
	l.entries[o] = entry
	l.wanted = append(l.wanted, o)
}

// derive adds an asset for an object, unless it has one. base is the declared object that it comes from, and the label
// tells it from the others that do.
func (l *lowering) derive(o, base object, label string) {
	if _, exists := l.entries[o]; exists {
		return
	}
	from := l.entries[base]
	seed := label
	key := label + "-" + from.SourceKey
	if o.partial {
		mesh := l.entries[object{kind: kind.Mesh, index: o.mesh}]
		seed += "/" + mesh.GUID.String()
		key += "@" + mesh.SourceKey
	}
	if from.SourceKey == "" {
		key = ""
	}
	guid, _ := pack.Derive(from.GUID, seed)
	// The index only has to come after those of the file's own objects, and to differ from all others.
	index := len(l.Images) + len(l.wanted)
	l.want(o, pack.Declared{GUID: guid, At: from.At, Kind: o.kind, SourceKey: key, SourceIndex: index, Cooked: true})
}

// declareDerived tells the engine of the assets that the sidecar does not list, so that they get rows too.
func (l *lowering) declareDerived() {
	derived := l.wanted[len(l.job.Document.Assets):]
	if len(derived) == 0 {
		return
	}
	extended.Of(l.job).Declare(func(declaration *pack.Declaration) {
		// The list is shared with the sidecar's document.
		declaration.Assets = slices.Clip(declaration.Assets)
		for _, o := range derived {
			declaration.Assets = append(declaration.Assets, l.entries[o])
		}
	})
}
