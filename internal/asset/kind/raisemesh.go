package kind

import (
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/jsondoc"
)

func raiseMesh(r *reading) {
	if body := r.Artifact("body"); body != nil {
		r.value = readMeshBinary(body.Data)
	} else {
		convert(r.value, "vertices", floats)
		convert(r.value, "indices", wholeNumbers)
	}
	convert(r.value, "aabb", floats)
	convert(r.value, "morphWeights", floats)
	convert(r.value.Object("collision"), "positions", floats)
	convert(r.value.Object("collision"), "indices", wholeNumbers)
	for _, target := range r.value.Objects("morphTargets") {
		for _, channel := range target.Names() {
			convert(target, channel, floats)
		}
	}
	for _, names := range meshRefFields {
		for _, item := range r.value.Objects(names.list) {
			if index := item.Take(names.shipped); index != nil {
				item.Set(names.authored, r.bytes(index))
			}
		}
	}
}

func wholeNumbers(value any) any {
	return authored.Typed(authored.Uint32, authored.Numbers[uint32](value))
}

// readMeshBinary takes a file that Lower has accepted, so nothing in it can fail. Vertices of any version come back
// interleaved, with normals, tangents and weights as floats.
func readMeshBinary(data []byte) *authored.Object {
	file, _ := meshbin.Inspect(data)
	facts, _ := jsondoc.Generated(file.Facts)

	value := asObject(authored.From(facts))
	value.Set("kind", Mesh)
	part, vertices := file.Unpacked()
	value.Set("vertices", authored.Binary{Class: authored.Float32, Data: vertices})
	if file.Indices > 0 {
		class := authored.Uint32
		if len(file.IndexBytes) == 2*file.Indices {
			class = authored.Uint16
		}
		value.Set("indices", authored.Binary{Class: class, Data: file.IndexBytes})
	}
	value.Set("attributes", attributesOf(part))
	if morphs, _ := file.Morphs(authored.Numbers[uint8](value.Take("morphTargetMasks"))); len(morphs) > 0 {
		value.Set("morphTargets", morphTargetsOf(morphs))
	}
	return value
}

func morphTargetsOf(morphs []meshbin.Morph) (targets []any) {
	for _, morph := range morphs {
		target := authored.NewObject()
		for channel, deltas := range morph {
			if deltas != nil {
				target.Set(meshbin.MorphChannels[channel].Name, authored.Binary{Class: authored.Float32, Data: deltas})
			}
		}
		targets = append(targets, target)
	}
	return targets
}

func attributesOf(part meshbin.Part) *authored.Object {
	attributes := authored.NewObject()
	for at, attribute := range meshbin.Attributes {
		switch {
		case part.Floats[at] != nil:
			attributes.Set(attribute.Name, authored.Typed(authored.Float32, part.Floats[at]))
		case at == meshbin.JointsAt && part.Joints != nil:
			attributes.Set(attribute.Name, authored.Typed(authored.Uint16, part.Joints))
		}
	}
	return attributes
}
