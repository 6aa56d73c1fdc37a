package gltf

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
)

// A candidate is an object before it has a key. Its clue is something stable
// that tells it from others of the same name, such as the node that shows it.
type candidate struct {
	index      int
	name, clue string
}

// subAssets lists what the model offers, in the order of the engine's own sidecars.
func (p *plan) subAssets() (all []producer.SubAsset) {
	add := func(kind string, count int, describe func(i int) (name, clue string)) {
		var candidates []candidate
		for i := range count {
			if name, clue := describe(i); kind != "texture" || !p.alternative[i] {
				candidates = append(candidates, candidate{i, name, clue})
			}
		}
		all = append(all, assignKeys(kind, candidates)...)
	}
	meshClues, materialClues := make([]string, len(p.Meshes)), make([]string, len(p.Materials)+1)
	for _, node := range p.Nodes {
		if node.Mesh != nil {
			meshClues[*node.Mesh] = cmp.Or(meshClues[*node.Mesh], node.Name)
		}
	}
	for i, mesh := range p.Meshes {
		for j := range mesh.Primitives {
			materialClues[p.materialOf(i, j)] = cmp.Or(materialClues[p.materialOf(i, j)], mesh.Name, meshClues[i])
		}
	}
	add(kind.Mesh, len(p.Meshes), func(i int) (string, string) { return p.Meshes[i].Name, meshClues[i] })
	add(kind.Material, len(p.Materials), func(i int) (string, string) { return p.Materials[i].Name, materialClues[i] })
	all = append(all, p.addedMaterials(all[len(p.Meshes):])...)
	add(kind.Scene, len(p.Scenes), func(i int) (string, string) { return p.Scenes[i].Name, "" })
	add(kind.Texture, len(p.Images), func(i int) (string, string) {
		_, file := path.Split(p.Ref(p.Images[i].URI))
		return p.Images[i].Name, file
	})
	add(kind.Sampler, len(p.Samplers), func(i int) (string, string) { return p.Samplers[i].Name, "" })
	for _, kind := range []string{kind.Skeleton, kind.Skin} {
		add(kind, len(p.Skins), func(i int) (string, string) { return "", cmp.Or(p.Skins[i].Name, p.Nodes[p.Skins[i].Joints[0]].Name) })
	}
	add(kind.AnimationClip, len(p.Animations), func(i int) (string, string) { return p.Animations[i].Name, "" })
	return all
}

// addedMaterials lists those that the file does not. Their keys have no colon after the kind, so they equal no other.
func (p *plan) addedMaterials(own []producer.SubAsset) (added []producer.SubAsset) {
	const defaultKey = "default-material"
	if i := p.defaultMaterial(); p.onSkinned[i] || p.onStatic[i] {
		added = append(added, producer.SubAsset{Kind: kind.Material, Index: i, Key: defaultKey})
	}
	for i := range p.onStatic {
		key := defaultKey
		if i < len(own) {
			key = own[i].Key
		}
		if twin, needed := p.staticTwin(i); needed {
			added = append(added, producer.SubAsset{Kind: kind.Material, Index: twin, Key: "static-" + key})
		}
	}
	return added
}

// assignKeys gives each object the engine's key, `kind:name` or just `kind`.
// Objects that would share one add `@clue`, or failing that `#2`, `#3` and so on.
func assignKeys(kind string, candidates []candidate) []producer.SubAsset {
	plain, clued, uses := make([]string, len(candidates)), make([]string, len(candidates)), map[string]int{}
	for i, c := range candidates {
		if plain[i] = kind; strings.TrimSpace(c.name) != "" {
			plain[i] += ":" + strings.TrimSpace(c.name)
		}
		if uses[plain[i]]++; c.clue != "" {
			clued[i] = plain[i] + "@" + c.clue
			uses[clued[i]]++
		}
	}
	subAssets, ordinals := make([]producer.SubAsset, len(candidates)), map[string]int{}
	for i, c := range candidates {
		key := plain[i]
		if uses[key] > 1 && uses[clued[i]] == 1 {
			key = clued[i]
		} else {
			for ordinals[plain[i]]++; ordinals[plain[i]] > 1; ordinals[plain[i]]++ {
				if key = plain[i] + "#" + strconv.Itoa(ordinals[plain[i]]); uses[key] == 0 {
					break
				}
			}
		}
		// An object had one of these keys when the file had more, or fewer, of its name.
		subAssets[i] = producer.SubAsset{Kind: kind, Index: c.index, Key: key, OtherKeys: []string{clued[i], plain[i]}}
	}
	return subAssets
}
