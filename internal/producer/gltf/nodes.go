package gltf

import (
	"fmt"
	"math"
	"strconv"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/producer/gltf/document"
)

func (p *parser) scene(index int, source *document.Scene) model.Scene {
	scene := model.Scene{Object: model.Object{Name: source.Name, List: "scenes", Index: index}}
	listed := map[int]bool{}
	for _, node := range source.Nodes {
		listed[int(node)] = true
	}
	for i, node := range source.Nodes {
		if p.Parents[node] != model.None {
			p.log.Repair(fmt.Sprintf("scenes[%d].nodes[%d]", index, i), "a root node",
				p.nodeObject(int(node)).Label()+", which is not a root; it appears once")
		}
		root := int(node)
		for above := p.Parents[root]; above != model.None; above = p.Parents[above] {
			if listed[above] {
				root = above
			}
		}
		scene.Roots = append(scene.Roots, root)
	}
	return scene
}

func (p *parser) nodeObject(index int) model.Object {
	return model.Object{Name: p.Nodes[index].Name, List: "nodes", Index: index}
}

func (p *parser) node(index int, source *document.Node) model.Node {
	node := model.Node{
		Object:    p.nodeObject(index),
		Parent:    p.Parents[index],
		Children:  indicesOf(source.Children),
		Transform: p.localTransform(index),
		Mesh:      indexOf(source.Mesh),
		Skin:      indexOf(source.Skin),
		Weights:   source.Weights,
	}
	if source.Camera != nil {
		node.Camera = camera(&p.Cameras[*source.Camera])
	}
	if number := source.Extensions.Light.Light; number != nil {
		node.Light = light(&p.Extensions.Lights.Lights[*number])
	}
	for _, attribute := range instanceAttributes {
		if accessor, given := source.Extensions.Instancing.Attributes[attribute.name]; given {
			node.InstanceCount = int(p.Accessors[accessor].Count)
			node.LoadInstances = func() ([]geometry.Transform, error) { return p.loadInstances(index) }
		}
	}
	return node
}

func (p *parser) localTransform(index int) geometry.Transform {
	const expected = "a transform of translation, unit rotation and scale"
	source := &p.Nodes[index]
	if source.Matrix != nil {
		transform, exact := geometry.Decompose(source.Matrix)
		if !exact {
			p.log.Repair(p.nodeObject(index).Label(), expected, "a matrix with a shear, which is left out")
		}
		return transform
	}
	transform := geometry.Identity
	if source.Translation != nil {
		transform.Translation = geometry.At(source.Translation, 0)
	}
	if source.Scale != nil {
		transform.Scale = geometry.At(source.Scale, 0)
	}
	if source.Rotation != nil {
		transform.Rotation = [4]float32(source.Rotation)
		if length := geometry.NormalizeRotation(transform.Rotation[:]); math.Abs(length-1) > 0.01 {
			p.log.Repair(p.nodeObject(index).Label(), expected, "a rotation that is not of unit length, which is normalised")
		}
	}
	return transform
}

// instanceAttributes are those of EXT_mesh_gpu_instancing.
var instanceAttributes = []struct {
	name string
	size int
	set  func(transform *geometry.Transform, value []float32)
}{
	{name: "TRANSLATION", size: 3, set: func(t *geometry.Transform, v []float32) { t.Translation = geometry.At(v, 0) }},
	{name: "ROTATION", size: 4, set: func(t *geometry.Transform, v []float32) {
		t.Rotation = [4]float32(v)
		geometry.NormalizeRotation(t.Rotation[:])
	}},
	{name: "SCALE", size: 3, set: func(t *geometry.Transform, v []float32) { t.Scale = geometry.At(v, 0) }},
}

func (p *parser) loadInstances(node int) ([]geometry.Transform, error) {
	var instances []geometry.Transform
	for _, attribute := range instanceAttributes {
		accessor, given := p.Nodes[node].Extensions.Instancing.Attributes[attribute.name]
		if !given {
			continue
		}
		where := fmt.Sprintf("nodes[%d].extensions.EXT_mesh_gpu_instancing.attributes.%s", node, attribute.name)
		values, err := p.finite(accessor, where, "VEC"+strconv.Itoa(attribute.size))
		if err != nil {
			return nil, err
		}
		count := len(values) / attribute.size
		if instances == nil {
			instances = make([]geometry.Transform, count)
			for i := range instances {
				instances[i] = geometry.Identity
			}
		}
		if count != len(instances) {
			expected := fmt.Sprintf("%d instances, as the other attributes have", len(instances))
			return nil, p.Fault(diag.GLTFAccessor, where, expected, strconv.Itoa(count))
		}
		for i := range instances {
			attribute.set(&instances[i], values[i*attribute.size:])
		}
	}
	return instances, nil
}

func camera(source *document.Camera) *model.Camera {
	if lens := source.Perspective; lens != nil {
		return &model.Camera{FieldOfView: lens.YFov, Aspect: lens.AspectRatio, Near: lens.ZNear, Far: lens.ZFar}
	}
	box := source.Orthographic
	return &model.Camera{Orthographic: true, HalfWidth: box.XMag, HalfHeight: box.YMag, Near: box.ZNear, Far: box.ZFar}
}

var lightTypes = map[string]model.LightType{"directional": model.Directional, "point": model.Point, "spot": model.Spot}

func light(source *document.Light) *model.Light {
	return &model.Light{
		Type:      lightTypes[source.Type],
		Color:     model.Or(fixed[[3]float32](source.Color), [3]float32{1, 1, 1}),
		Intensity: model.Or(source.Intensity, 1),
		Range:     source.Range,
		InnerCone: model.Or(source.Spot.InnerConeAngle, 0),
		OuterCone: model.Or(source.Spot.OuterConeAngle, math.Pi/4),
	}
}
