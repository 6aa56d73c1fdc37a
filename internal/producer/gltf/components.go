package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/producer/gltf/model"
	"github.com/packcook/packcook/pack"
)

// unlimitedRange stands for a light with no range. The engine refuses null, and takes an omitted one for 10.
const unlimitedRange = 1e6

func (s *sceneTask) components(index int) (record, error) {
	node, where := &s.Nodes[index], label("nodes", index, s.Nodes[index].Name)
	transform, fault := localTransform(node)
	if fault != "" {
		s.repair(where, "a transform of translation, unit rotation and scale", fault)
	}
	components := record{"Transform": record{"pos": transform.Translation.Slice(), "quat": transform.Rotation, "scale": transform.Scale.Slice()}}
	if s.names[index] != "" {
		components["Name"] = record{"value": s.names[index]}
	}
	if parent, ok := s.entityOf[s.Parents[index]]; ok && s.studio {
		components["ChildOf"] = record{"parent": parent}
	} else if ok {
		components["ChildOf"] = record{"parent": entityKey(parent)}
	}
	if s.animated[index] {
		components["AnimationTargetId"] = record{"value": s.targetID(index)}
	}
	if node.Camera != nil {
		components["Camera"] = camera(s.Cameras[*node.Camera])
	}
	if light := node.Extensions.Light.Light; light != nil {
		name, fields := s.light(s.Extensions.Lights.Lights[*light], index)
		components[name] = fields
	}
	if node.Mesh == nil {
		return components, nil
	}
	s.addMesh(components, node, where)
	return components, s.addInstances(components, node, fmt.Sprintf("nodes[%d].extensions.EXT_mesh_gpu_instancing.attributes", index))
}

// localTransform also words what it had to change, if anything.
func localTransform(node *model.Node) (transform geometry.Transform, fault string) {
	if node.Matrix != nil {
		transform, exact := geometry.Decompose(node.Matrix)
		if !exact {
			fault = "a matrix with a shear, which is left out"
		}
		return transform, fault
	}
	transform = compose(node.Translation, node.Rotation, node.Scale)
	if node.Rotation != nil && math.Abs(geometry.Normalize(slices.Clone(node.Rotation))-1) > 0.01 {
		fault = "a rotation that is not of unit length, which is normalised"
	}
	return transform, fault
}

// compose makes a transform from the first numbers of any lists that are not empty.
func compose(translation, rotation, scale []float32) geometry.Transform {
	transform := geometry.Identity
	if len(translation) > 0 {
		transform.Translation = geometry.At(translation, 0)
	}
	if len(rotation) > 0 {
		transform.Rotation = [4]float32(rotation)
		unitRotation(transform.Rotation[:])
	}
	if len(scale) > 0 {
		transform.Scale = geometry.At(scale, 0)
	}
	return transform
}

// unitRotation normalises a quaternion, unless it is already as good as float32 makes it.
func unitRotation(rotation []float32) {
	unit := [4]float32(rotation)
	if length := geometry.Normalize(unit[:]); length == 0 {
		copy(rotation, geometry.Identity.Rotation[:])
	} else if math.Abs(length-1) > 1e-5 {
		copy(rotation, unit[:])
	}
}

func (s *sceneTask) addMesh(components record, node *model.Node, where string) {
	mesh, materials := int(*node.Mesh), []int{} // in current, an empty list keeps the mesh's own
	if s.studio {
		for _, material := range s.materialsOf(mesh) {
			materials = append(materials, s.refOf[material.GUID])
		}
	}
	components["MeshFilter"], components["MeshRenderer"] = record{"assetHandle": s.refOf[s.guid(kind.Mesh, mesh)]}, record{"materials": materials}
	if s.skins(node) {
		components["Skin"] = record{"skeleton": s.guid(kind.Skeleton, int(*node.Skin))}
	} else if node.Skin != nil && len(s.Skins[*node.Skin].Joints) > maxJoints {
		s.drop(where, "a skin of at most 256 joints", fmt.Sprintf("%d, so its mesh does not move", len(s.Skins[*node.Skin].Joints)))
	}
	if count := s.morphCount(mesh); count > 0 {
		weights := node.Weights
		if weights == nil {
			weights = s.Meshes[mesh].Weights
		}
		components["MorphWeights"] = record{"weights": resized(weights, count)}
	}
}

func (s *sceneTask) addInstances(components record, node *model.Node, where string) error {
	var lists [3][]float32
	count, sizes := -1, [3]int{3, 4, 3}
	for i, name := range []string{"TRANSLATION", "ROTATION", "SCALE"} {
		accessor, ok := node.Extensions.Instancing.Attributes[name]
		if !ok {
			continue
		}
		var err error
		if lists[i], err = s.finite(accessor, where+"."+name, fmt.Sprint("VEC", sizes[i])); err != nil {
			return err
		} else if count >= 0 && count != len(lists[i])/sizes[i] {
			return s.Fault(pack.CodeGLTFAccessor, where+"."+name, fmt.Sprintf("%d instances, as the other attributes have", count), fmt.Sprint(len(lists[i])/sizes[i]))
		}
		count = len(lists[i]) / sizes[i]
	}
	if count < 0 {
		return nil
	}
	matrices := make([]float32, 0, 16*count)
	for range count {
		matrices = compose(lists[0], lists[1], lists[2]).AppendMatrix(matrices)
		for i, list := range lists {
			lists[i] = list[min(sizes[i], len(list)):]
		}
	}
	components["Instances"] = record{"transforms": matrices}
	return nil
}

func camera(source model.Camera) record {
	if lens := source.Perspective; lens != nil {
		return record{
			"projection": 0, "fov": lens.YFov, "aspect": model.Or(lens.AspectRatio, 1), "autoAspect": lens.AspectRatio == nil,
			"near": lens.ZNear, "far": model.Or(lens.ZFar, unlimitedFar),
		}
	}
	box := source.Orthographic
	return record{
		"projection": 1, "fov": 0, "aspect": box.XMag / box.YMag, "autoAspect": false,
		"left": -box.XMag, "right": box.XMag, "bottom": -box.YMag, "top": box.YMag, "near": box.ZNear, "far": model.Or(box.ZFar, unlimitedFar),
	}
}

// unlimitedFar is the largest float32 whose shortest decimal form does not exceed the engine's limit.
const unlimitedFar = 3.4028233e38

func (s *sceneTask) light(source model.Light, node int) (component string, fields record) {
	fields = record{"color": []float32{1, 1, 1}, "intensity": model.Or(source.Intensity, 1)}
	if source.Color != nil {
		fields["color"] = source.Color
	}
	if source.Type != "directional" {
		fields["range"] = model.Or(source.Range, unlimitedRange)
	}
	if source.Type == "point" {
		return "PointLight", fields
	}
	direction := geometry.Vector{Z: -1}
	for _, shown := s.entityOf[node]; shown; _, shown = s.entityOf[node] {
		transform, _ := localTransform(&s.Nodes[node])
		if turned := transform.Apply(direction).Unit(); turned != (geometry.Vector{}) {
			direction = turned
		}
		node = s.Parents[node]
	}
	if fields["direction"] = direction.Slice(); source.Type == "directional" {
		return "DirectionalLight", fields
	}
	degrees := func(radians float32) float32 { return min(float32(float64(radians)*180/math.Pi), 90) }
	fields["innerConeDeg"], fields["outerConeDeg"] = degrees(model.Or(source.Spot.InnerConeAngle, 0)), degrees(model.Or(source.Spot.OuterConeAngle, math.Pi/4))
	fields["castShadow"] = false
	return "SpotLight", fields
}
