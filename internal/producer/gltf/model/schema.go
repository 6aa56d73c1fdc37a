package model

import (
	"errors"
	"math"

	"github.com/go-json-experiment/json/jsontext"
)

// An Int is a whole number that is not negative, however the JSON spells it.
// An optional index is a *Int, because 0 is a valid one.
type Int int

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (n *Int) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if token.Kind() == '0' {
		if number, err := token.Float(); err == nil && number >= 0 && number <= 1<<40 && number == math.Trunc(number) {
			*n = Int(number)
			return nil
		}
	}
	return errors.New("not a whole number from 0 to 2^40")
}

// Or returns an optional value, or its default.
func Or[T any](value *T, absent T) T {
	if value == nil {
		return absent
	}
	return *value
}

// A Document is the JSON of a glTF 2.0 file, as far as it is used. Fields match names in any letter case.
type Document struct {
	Asset              struct{ Version string }
	ExtensionsUsed     []string
	ExtensionsRequired []string
	Extensions         struct {
		Lights struct{ Lights []Light } `json:"KHR_lights_punctual"`
	}
	Scene       *Int
	Scenes      []Scene
	Nodes       []Node
	Meshes      []Mesh
	Materials   []Material
	Textures    []Texture
	Images      []Image
	Samplers    []Sampler
	Cameras     []Camera
	Skins       []Skin
	Animations  []Animation
	Accessors   []Accessor
	BufferViews []BufferView
	Buffers     []Buffer
}

// A Scene lists root nodes.
type Scene struct {
	Name  string
	Nodes []Int
}

// A Node is a place in the hierarchy.
type Node struct {
	Name                                          string
	Children                                      []Int
	Mesh, Skin, Camera                            *Int
	Matrix, Translation, Rotation, Scale, Weights []float32
	Extensions                                    struct {
		Light      struct{ Light *Int }                `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]Int } `json:"EXT_mesh_gpu_instancing"`
	}
}

// A Mesh is primitives that are drawn together.
type Mesh struct {
	Name       string
	Primitives []Primitive
	Weights    []float32
}

// A Primitive is geometry of one topology and material.
type Primitive struct {
	Attributes              map[string]Int
	Targets                 []map[string]Int
	Indices, Material, Mode *Int
	Extensions              struct {
		Draco *struct{} `json:"KHR_draco_mesh_compression"`
	}
}

// A Material is a metallic-roughness material and its layers.
type Material struct {
	Name string
	PBR  *struct {
		BaseColorFactor                            []float32
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *TextureUse
	} `json:"pbrMetallicRoughness"`
	NormalTexture, OcclusionTexture, EmissiveTexture *TextureUse
	EmissiveFactor                                   []float32
	AlphaMode                                        string
	AlphaCutoff                                      *float32
	DoubleSided                                      bool
	Extensions                                       map[string]Layer
}

// A Layer has the fields of all the material extensions that are read.
type Layer struct {
	EmissiveStrength, IOR, GlossinessFactor *float32
	SpecularFactor                          jsontext.Value // a number, or a colour in the specular-glossiness model
	SpecularColorFactor, DiffuseFactor      []float32
	DiffuseTexture                          *TextureUse
	SpecularTexture, SpecularColorTexture   *struct{}
}

// A TextureUse binds a texture to a material.
type TextureUse struct {
	Index           *Int
	TexCoord        *Int
	Scale, Strength *float32
	Extensions      struct {
		Transform *struct {
			Offset, Scale []float32
			Rotation      *float32
			TexCoord      *Int
		} `json:"KHR_texture_transform"`
	}
}

// Set returns the set of texture coordinates, which a transform may override, or nil for the first.
func (use *TextureUse) Set() *Int {
	if transform := use.Extensions.Transform; transform != nil && transform.TexCoord != nil {
		return transform.TexCoord
	}
	return use.TexCoord
}

// A Texture pairs an image with a sampler. An extension may offer the image in another format.
type Texture struct {
	Source, Sampler *Int
	Extensions      map[string]struct{ Source *Int }
}

// Image returns the image to use, or nil if there is none in a known format.
func (t *Texture) Image() *Int {
	if webp := t.Extensions["EXT_texture_webp"].Source; webp != nil {
		return webp
	}
	return t.Source
}

// An Image is a file, a data URI or a buffer view.
type Image struct {
	Name, URI  string
	BufferView *Int
}

// A Sampler has OpenGL's constants.
type Sampler struct {
	Name                               string
	MagFilter, MinFilter, WrapS, WrapT Int
}

// A Camera has one of two projections.
type Camera struct {
	Perspective, Orthographic *struct {
		AspectRatio, ZFar       *float32
		YFov, ZNear, XMag, YMag float32
	}
}

// A Light is a punctual light.
type Light struct {
	Type             string
	Color            []float32
	Intensity, Range *float32
	Spot             struct{ InnerConeAngle, OuterConeAngle *float32 }
}

// A Skin binds a mesh to joints.
type Skin struct {
	Name                string
	Joints              []Int
	InverseBindMatrices *Int
}

// An Animation is channels that play together.
type Animation struct {
	Name     string
	Channels []struct {
		Sampler *Int
		Target  struct {
			Node *Int
			Path string
		}
	}
	Samplers []struct {
		Input, Output *Int
		Interpolation string
	}
}

// An Accessor is a typed list in a buffer view.
type Accessor struct {
	Place
	Count      Int
	Type       string
	Normalized bool
	Sparse     *struct {
		Count           Int
		Indices, Values Place
	}
}

// A Place is where numbers start, and how each is stored.
type Place struct {
	BufferView                *Int
	ByteOffset, ComponentType Int
}

// A BufferView is a range of a buffer, or with meshopt the decoding of one.
type BufferView struct {
	Range
	Extensions struct {
		Meshopt *struct {
			Range
			Count        Int
			Mode, Filter string
		} `json:"EXT_meshopt_compression"`
	}
}

// A Range is bytes of a buffer.
type Range struct {
	Buffer                             *Int
	ByteOffset, ByteLength, ByteStride Int
}

// A Buffer is a file, a data URI, or with no URI a GLB's binary chunk.
type Buffer struct {
	URI        string
	ByteLength Int
}
