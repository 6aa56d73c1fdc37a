package lower

import (
	"math"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

const (
	// unlimitedRange stands for a light with no range. The engine refuses null, and takes an omitted range for 10.
	unlimitedRange = 1e6
	// unlimitedFar is the largest float32 whose shortest decimal form does not exceed the engine's limit.
	unlimitedFar = 3.4028233e38
)

// components returns those of a node's entity.
func (s *sceneTask) components(id int) record {
	index := s.shown[id]
	node := &s.Nodes[index]
	components := record{"Transform": transformComponent(s.reflectionOf(index).transform(node.Transform))}
	if name := s.names[index]; name != "" {
		components["Name"] = record{"value": name}
	}
	if parent, shown := s.entityOf[node.Parent]; shown {
		components["ChildOf"] = record{"parent": s.entityAddress(parent)}
	}
	if s.animated[index] {
		components["AnimationTargetId"] = record{"value": s.targetID(index)}
	}
	if node.Camera != nil {
		components["Camera"] = cameraComponent(node.Camera)
	}
	if node.Light != nil {
		s.addLight(components, index)
	}
	if placements := s.placements[id]; len(placements) > 0 {
		s.addMesh(components, node, placements[0])
	}
	return components
}

// childComponents returns those of an entity that draws a second placement, in the same place as its parent.
func (s *sceneTask) childComponents(parent int, placed placement) record {
	components := record{
		"Transform": transformComponent(geometry.Identity),
		"ChildOf":   record{"parent": s.entityAddress(parent)},
	}
	s.addMesh(components, &s.Nodes[s.shown[parent]], placed)
	return components
}

func transformComponent(transform geometry.Transform) record {
	return record{"pos": transform.Translation.Slice(), "quat": transform.Rotation, "scale": transform.Scale.Slice()}
}

func instancesComponent(instances []geometry.Transform) record {
	matrices := make([]float32, 0, 16*len(instances))
	for _, instance := range instances {
		matrices = instance.AppendMatrix(matrices)
	}
	return record{"transforms": matrices}
}

func (s *sceneTask) addMesh(components record, node *model.Node, placed placement) {
	// In current, an empty list keeps the mesh's own materials.
	materials := []int{}
	if s.studio {
		for _, material := range s.materialsOf(node.Mesh) {
			materials = append(materials, s.refOf[material])
		}
	}
	components["MeshFilter"] = record{"assetHandle": s.refOf[placed.mesh]}
	components["MeshRenderer"] = record{"materials": materials}
	if placed.skeleton != nil {
		components["Skin"] = record{"skeleton": s.entries[*placed.skeleton].GUID}
	}
	if kept := s.morphs[node.Mesh]; len(kept) > 0 {
		components["MorphWeights"] = record{"weights": pickWeights(s.restWeights(node), kept)}
	}
	if node.LoadInstances != nil {
		components["Instances"] = instancesComponent(placed.instances)
	}
}

func cameraComponent(camera *model.Camera) record {
	fields := record{"near": camera.Near, "far": model.Or(camera.Far, unlimitedFar)}
	if !camera.Orthographic {
		fields["projection"] = 0
		fields["fov"] = camera.FieldOfView
		fields["aspect"] = model.Or(camera.Aspect, 1)
		fields["autoAspect"] = camera.Aspect == nil
		return fields
	}
	fields["projection"] = 1
	fields["fov"] = 0
	fields["aspect"] = camera.HalfWidth / camera.HalfHeight
	fields["autoAspect"] = false
	fields["left"] = -camera.HalfWidth
	fields["right"] = camera.HalfWidth
	fields["bottom"] = -camera.HalfHeight
	fields["top"] = camera.HalfHeight
	return fields
}

func (s *sceneTask) addLight(components record, node int) {
	light := s.Nodes[node].Light
	fields := record{"color": light.Color, "intensity": light.Intensity}
	switch light.Type {
	case model.Directional:
		fields["direction"] = s.worldForward(node).Slice()
		components["DirectionalLight"] = fields
	case model.Point:
		fields["range"] = model.Or(light.Range, unlimitedRange)
		components["PointLight"] = fields
	case model.Spot:
		fields["range"] = model.Or(light.Range, unlimitedRange)
		fields["direction"] = s.worldForward(node).Slice()
		fields["innerConeDeg"] = coneDegrees(light.InnerCone)
		fields["outerConeDeg"] = coneDegrees(light.OuterCone)
		fields["castShadow"] = false
		components["SpotLight"] = fields
	}
}

// worldForward returns where a node's −Z points in the scene. The engine's lights ignore their entity's rotation.
func (s *sceneTask) worldForward(node int) geometry.Vector {
	direction := geometry.Vector{Z: -1}
	for {
		if _, shown := s.entityOf[node]; !shown {
			return direction
		}
		// A scale of 0 leaves no direction, so that node is passed over.
		if turned := s.Nodes[node].Transform.Apply(direction).Unit(); !turned.IsZero() {
			direction = turned
		}
		node = s.Nodes[node].Parent
	}
}

func coneDegrees(radians float32) float32 { return min(float32(float64(radians)*180/math.Pi), 90) }
