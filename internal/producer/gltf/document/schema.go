package document

import (
	"errors"
	"math"

	"github.com/go-json-experiment/json"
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
	if token.Kind() != '0' {
		return errNotWhole
	}
	number, err := token.Float()
	if err != nil || number < 0 || number > 1<<40 || number != math.Trunc(number) {
		return errNotWhole
	}
	*n = Int(number)
	return nil
}

var errNotWhole = errors.New("not a whole number from 0 to 2^40")

// A Document is the JSON of a glTF 2.0 file, as far as it is used. Fields match names in any letter case.
type Document struct {
	Asset              struct{ Version, MinVersion string }
	ExtensionsUsed     []string
	ExtensionsRequired []string
	Extensions         struct {
		Lights   struct{ Lights []Light }   `json:"KHR_lights_punctual"`
		Coverage struct{ Scales []float64 } `json:"MSFT_screencoverage"`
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

// ReadExtras returns the zero value for extras of another form, since each tool writes its own there.
func ReadExtras[T any](extras jsontext.Value) T {
	var value, absent T
	if json.Unmarshal(extras, &value) != nil {
		return absent
	}
	return value
}

// A Scene lists root nodes.
type Scene struct {
	Name  string
	Nodes []Int
}

// A Node is a place in the hierarchy.
type Node struct {
	Name                         string
	Children                     []Int
	Mesh, Skin, Camera           *Int
	Matrix                       []float32
	Translation, Rotation, Scale []float32
	Weights                      []float32
	Extensions                   struct {
		Light      struct{ Light *Int }                `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]Int } `json:"EXT_mesh_gpu_instancing"`
		Levels     struct{ IDs []Int }                 `json:"MSFT_lod"`
	}
	// Extras may be any JSON.
	Extras jsontext.Value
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
		Draco *struct {
			BufferView *Int
			// Attributes has the id within the stream of each one that is compressed.
			Attributes map[string]Int
		} `json:"KHR_draco_mesh_compression"`
	}
}

// Has reports whether the primitive has an attribute.
func (p *Primitive) Has(attribute string) bool {
	_, has := p.Attributes[attribute]
	return has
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
	Extras              jsontext.Value
}

// An Animation is channels that play together.
type Animation struct {
	Name     string
	Channels []Channel
	Samplers []AnimationSampler
}

// A Channel applies one of its animation's samplers to a node.
type Channel struct {
	Sampler *Int
	Target  struct {
		Node *Int
		Path string
	}
}

// An AnimationSampler has the accessors of key times and of values.
type AnimationSampler struct {
	Input, Output *Int
	Interpolation string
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
		Meshopt      *Meshopt `json:"KHR_meshopt_compression"`
		OlderMeshopt *Meshopt `json:"EXT_meshopt_compression"`
	}
}

// Meshopt is a compressed range of a buffer.
type Meshopt struct {
	Range
	Count        Int
	Mode, Filter string
}

// compressed returns the view's compressed form, which may be nil, and the extension that gives it.
func (v *BufferView) compressed() (stream *Meshopt, extension string) {
	if v.Extensions.Meshopt != nil {
		return v.Extensions.Meshopt, "KHR_meshopt_compression"
	}
	return v.Extensions.OlderMeshopt, "EXT_meshopt_compression"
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
