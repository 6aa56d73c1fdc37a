package lower

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/zeebo/blake3"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/pack"
)

// Signatures returns a digest of the content of each sub-asset of the model's Outline, as producer.Signer asks.
//
// Sidecars store them, so a change to what they cover makes `import` lose track of objects that are renamed at the same
// time. They are made from the neutral model, so they are free of a file's format and layout.
func Signatures(source *model.Model) []pack.Digest {
	s := &signer{plan: newPlan(source), images: make([]pack.Digest, len(source.Images))}
	for i, image := range source.Images {
		if image.Alternative {
			continue
		}
		if data, err := image.Load(); err == nil {
			s.images[i] = pack.DigestOf(data)
		}
	}
	subAssets := s.subAssets()
	digests := make([]pack.Digest, len(subAssets))
	for i, subAsset := range subAssets {
		digests[i] = s.sign(subAsset.Kind, subAsset.Index)
	}
	return digests
}

type signer struct {
	*plan
	images []pack.Digest
}

// A signature is one digest being made. Each value goes in with its length, so that no two sequences give equal bytes.
type signature struct {
	hash *blake3.Hasher
	// failed says that some of the content could not be read.
	failed bool
}

func (s *signature) addBytes(data []byte) {
	_, _ = s.hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(data))))
	_, _ = s.hash.Write(data)
}

func (s *signature) addText(format string, args ...any) {
	s.addBytes(fmt.Appendf(nil, format, args...))
}

// addLoaded takes the results of a Load function.
func (s *signature) addLoaded(list []float32, err error) {
	s.failed = s.failed || err != nil
	s.addBytes(geometry.AsBytes(list))
}

// addFields takes a value with no functions in it.
func (s *signature) addFields(value any) {
	text, err := json.Marshal(value)
	s.failed = s.failed || err != nil
	s.addBytes(text)
}

func (s *signer) sign(assetKind string, index int) pack.Digest {
	content := &signature{hash: blake3.New()}
	switch {
	case assetKind == kind.Texture:
		return s.images[index]
	case assetKind == kind.Mesh:
		s.signMesh(content, &s.Meshes[index])
	case assetKind == kind.Material && index < len(s.Materials):
		s.signMaterial(content, s.Materials[index])
	case assetKind == kind.Sampler:
		s.signSampler(content, index)
	case assetKind == kind.Skeleton, assetKind == kind.Skin:
		s.signSkin(content, &s.Skins[index])
	case assetKind == kind.AnimationClip:
		s.signClip(content, &s.Clips[index])
	case assetKind == kind.Scene && len(s.Scenes) > 1:
		s.signScene(content, &s.Scenes[index])
	default:
		// An added material has no content of its own, and a file's only scene stays itself whatever it shows.
		return pack.Digest{}
	}
	if content.failed {
		return pack.Digest{}
	}
	return pack.Digest(content.hash.Sum(nil))
}

func (s *signer) signMesh(content *signature, source *model.Mesh) {
	want := model.Selection{Colors: true, Skin: true}
	for set := range meshbin.MaxUVSets {
		want.UVSets = append(want.UVSets, set)
	}
	for target := range source.MorphCount() {
		want.Morphs = append(want.Morphs, target)
	}
	for _, primitive := range source.Drawn() {
		loaded, err := primitive.Load(want, s.NewLog())
		if err != nil {
			content.failed = true
			return
		}
		content.addText("%d", primitive.Topology)
		content.addBytes(geometry.AsBytes(loaded.Indices))
		content.addBytes(geometry.AsBytes(loaded.Joints))
		lists := [][]float32{loaded.Positions, loaded.Normals, loaded.Tangents, loaded.Colors, loaded.Weights}
		for set := range meshbin.MaxUVSets {
			lists = append(lists, loaded.UV(set))
		}
		for _, morph := range loaded.Morphs {
			lists = append(lists, morph.Positions, morph.Normals, morph.Tangents)
		}
		for _, list := range lists {
			content.addBytes(geometry.AsBytes(list))
		}
	}
}

func (s *signer) signMaterial(content *signature, material model.Material) {
	content.addFields([]any{
		material.Color, material.Metallic, material.Roughness, material.Emission, material.EmissionStrength,
		material.IOR, material.Specular, material.SpecularColor,
		material.Alpha, material.Cutoff, material.DoubleSided, material.Unlit,
	})
	textures := slices.Concat(material.Textures, material.Grays.Textures())
	if glossy := material.Glossy; glossy != nil {
		content.addFields([]any{glossy.Specular, glossy.Glossiness})
		if glossy.Texture != nil {
			textures = append(slices.Clip(textures), *glossy.Texture)
		}
	}
	for _, texture := range textures {
		content.addFields([]any{texture.Slot, texture.UVSet(), texture.Transform, texture.Strength})
		content.addBytes(s.images[texture.Image][:])
		if texture.Sampler != model.None {
			s.signSampler(content, texture.Sampler)
		}
	}
}

func (s *signer) signSampler(content *signature, index int) {
	sampler := &s.Samplers[index]
	content.addText("%d %d %d %d %d", sampler.Magnify, sampler.Minify, sampler.Mips, sampler.WrapU, sampler.WrapV)
}

func (s *signer) signSkin(content *signature, skin *model.Skin) {
	for _, joint := range skin.Joints {
		content.addBytes([]byte(s.Nodes[joint].Name))
	}
	content.addLoaded(skin.LoadInverseBinds())
}

func (s *signer) signClip(content *signature, clip *model.Clip) {
	for i := range clip.Channels {
		channel := &clip.Channels[i]
		size := s.valueSize(channel)
		if size == 0 {
			continue
		}
		content.addText("%s %s %s", channel.Property, channel.Interpolation, s.Nodes[channel.Node].Name)
		content.addLoaded(channel.Keys.LoadTimes())
		content.addLoaded(channel.Keys.LoadValues(size))
	}
}

func (s *signer) signScene(content *signature, scene *model.Scene) {
	seen := map[int]bool{}
	queue := slices.Clone(scene.Roots)
	for i := 0; i < len(queue); i++ {
		if seen[queue[i]] {
			continue
		}
		seen[queue[i]] = true
		node := &s.Nodes[queue[i]]
		content.addFields([]any{node.Name, node.Transform, len(node.Children)})
		queue = append(queue, node.Children...)
	}
}
