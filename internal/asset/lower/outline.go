package lower

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
)

// Outline returns what a model offers to its sidecar. It loads nothing. The caller adds its settings and its files.
func Outline(source *model.Model) producer.Outline {
	return producer.Outline{SubAssets: newPlan(source).subAssets(), Compressible: len(source.Images) > 0}
}

// An unkeyed object is a sub-asset before it has a key.
type unkeyed struct {
	index int
	name  string
	// clue is something stable that tells the object from others of its name, such as the node that shows it.
	clue string
	// key replaces the one that the name would give, unless it is "".
	key string
}

// A keyed object may have a key of its own.
type keyed interface{ OwnKey() string }

// describe lists objects of one kind, with the name and the clue of each.
func describe[T keyed](objects []T, nameAndClue func(i int, each *T) (string, string)) []unkeyed {
	list := make([]unkeyed, len(objects))
	for i := range objects {
		name, clue := nameAndClue(i, &objects[i])
		list[i] = unkeyed{index: i, name: name, clue: clue, key: objects[i].OwnKey()}
	}
	return list
}

// subAssets lists the model's objects in the order of the engine's own sidecars.
func (p *plan) subAssets() []producer.SubAsset {
	meshClues, materialClues := p.clues()
	meshes := describe(p.Meshes, func(i int, mesh *model.Mesh) (string, string) { return mesh.Name, meshClues[i] })
	materials := assignKeys(kind.Material, describe(p.Materials, func(i int, each *model.Material) (string, string) {
		return each.Name, materialClues[i]
	}))
	scenes := describe(p.Scenes, func(_ int, scene *model.Scene) (string, string) { return scene.Name, "" })
	samplers := describe(p.Samplers, func(_ int, sampler *model.Sampler) (string, string) { return sampler.Name, "" })
	clips := describe(p.Clips, func(_ int, clip *model.Clip) (string, string) { return clip.Name, "" })

	all := assignKeys(kind.Mesh, meshes)
	all = append(all, materials...)
	all = append(all, p.addedMaterials(materials, p.needsAdded)...)
	all = append(all, assignKeys(kind.Scene, scenes)...)
	all = append(all, assignKeys(kind.Texture, p.readableImages())...)
	all = append(all, assignKeys(kind.Sampler, samplers)...)
	all = append(all, p.skinSubAssets(kind.Skeleton)...)
	all = append(all, p.skinSubAssets(kind.Skin)...)
	return append(all, assignKeys(kind.AnimationClip, clips)...)
}

// clues returns the first node that shows each mesh, and the first mesh that has each material, by name.
func (p *plan) clues() (ofMeshes, ofMaterials []string) {
	ofMeshes = make([]string, len(p.Meshes))
	for i := range p.Nodes {
		if node := &p.Nodes[i]; node.Mesh != model.None {
			ofMeshes[node.Mesh] = cmp.Or(ofMeshes[node.Mesh], node.Name)
		}
	}
	ofMaterials = make([]string, len(p.Materials))
	for i, mesh := range p.Meshes {
		for _, primitive := range mesh.Primitives {
			if material := primitive.Material; material != model.None {
				ofMaterials[material] = cmp.Or(ofMaterials[material], mesh.Name, ofMeshes[i])
			}
		}
	}
	return ofMeshes, ofMaterials
}

func (p *plan) readableImages() []unkeyed {
	var images []unkeyed
	for i, image := range p.Images {
		if !image.Alternative {
			_, file := path.Split(image.File)
			images = append(images, unkeyed{index: i, name: image.Name, clue: file, key: image.Key})
		}
	}
	return images
}

// skinSubAssets lists the skeletons or the skins. The engine puts no name in their keys, so a name is only a clue.
func (p *plan) skinSubAssets(assetKind string) []producer.SubAsset {
	skins := describe(p.Skins, func(_ int, skin *model.Skin) (string, string) {
		return "", cmp.Or(skin.Name, p.Nodes[skin.Joints[0]].Name)
	})
	for i := range skins {
		// A skin's own key also gives that of its skeleton.
		skins[i].key = strings.Replace(skins[i].key, kind.Skin, assetKind, 1)
	}
	subAssets := assignKeys(assetKind, skins)
	for i := range subAssets {
		subAssets[i].Name = strings.TrimSpace(p.Skins[i].Name)
	}
	return subAssets
}

// addedMaterials lists some of those that the file does not. Their keys do not start with the kind, so they equal no
// other.
func (p *plan) addedMaterials(own []producer.SubAsset, include func(index int) bool) []producer.SubAsset {
	const defaultKey = "default-material"
	keys := []string{defaultKey}
	for _, material := range own {
		keys = append(keys, "static-"+material.Key)
	}
	keys = append(keys, "static-"+defaultKey)

	var added []producer.SubAsset
	for i, key := range keys {
		if index := p.defaultMaterial() + i; include(index) {
			added = append(added, producer.SubAsset{Kind: kind.Material, Index: index, Key: key})
		}
	}
	return added
}

// needsAdded reports whether some mesh is drawn with the default material, or with a static twin.
func (p *plan) needsAdded(index int) bool {
	original := p.originalOf(index)
	if index == original {
		return p.onSkinned[index] || p.onStatic[index]
	}
	_, needed := p.staticTwin(original)
	return needed
}

// keys returns the engine's key for the object, which is `kind:name` or just `kind`, and that key with the clue.
func (u unkeyed) keys(assetKind string) (plain, clued string) {
	plain = assetKind
	if name := strings.TrimSpace(u.name); name != "" {
		plain += ":" + name
	}
	plain = cmp.Or(u.key, plain)
	if u.clue != "" {
		clued = plain + "@" + u.clue
	}
	return plain, clued
}

// assignKeys gives each object its plain key. Objects that would share one add `@clue`, or failing that `#2`, `#3`
// and so on.
func assignKeys(assetKind string, objects []unkeyed) []producer.SubAsset {
	claims := map[string]int{}
	for _, each := range objects {
		plain, clued := each.keys(assetKind)
		claims[plain]++
		if clued != "" {
			claims[clued]++
		}
	}
	ordinals := map[string]int{}
	numbered := func(plain string) string {
		for {
			ordinals[plain]++
			if ordinals[plain] == 1 {
				return plain
			}
			if key := plain + "#" + strconv.Itoa(ordinals[plain]); claims[key] == 0 {
				return key
			}
		}
	}
	subAssets := make([]producer.SubAsset, len(objects))
	for i, each := range objects {
		plain, clued := each.keys(assetKind)
		key := clued
		if claims[plain] == 1 || claims[clued] != 1 {
			key = numbered(plain)
		}
		subAssets[i] = producer.SubAsset{
			Kind:  assetKind,
			Index: each.index,
			Name:  strings.TrimSpace(each.name),
			Key:   key,
			// An object had one of these keys when the file had more, or fewer, of its name.
			OtherKeys: []string{clued, plain},
		}
	}
	return subAssets
}
