package fbx

import (
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/modelfile"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// A loader makes the geometry of one primitive.
type loader struct {
	*form
	file      *modelfile.File
	group     *group
	isColored bool
}

// load first gives every corner a vertex of its own, and then joins those that agree in everything.
func (l *loader) load(want model.Selection, _ *model.Log) (*model.Geometry, error) {
	points, err := l.loadPoints()
	if err != nil {
		return nil, err
	}
	loaded, err := l.loadCorners(want)
	if err != nil {
		return nil, err
	}
	pointOf := l.triangulate(loaded, points)
	pointOf = weld(loaded, pointOf)
	loaded.Positions = geometry.Gather(points, 3, pointOf)
	if err := l.convert(loaded); err != nil {
		return nil, err
	}
	if want.Skin && l.skin != nil {
		loaded.Joints, loaded.Weights = l.skin.gather(pointOf)
	}
	return loaded, l.addMorphs(loaded, pointOf, want.Morphs)
}

// loadCorners returns the attributes of each corner, as the file has them.
func (l *loader) loadCorners(want model.Selection) (*model.Geometry, error) {
	normals, err := l.loadNormals()
	if err != nil {
		return nil, err
	}
	loaded := &model.Geometry{
		Count:   l.group.cornerCount,
		Normals: normals.gather(l.surface, l.group, 0),
		UVs:     make([][]float32, len(want.UVSets)),
	}
	for i, set := range want.UVSets {
		if set >= len(l.loadUVs) {
			continue
		}
		uvs, err := l.loadUVs[set]()
		if err != nil {
			return nil, err
		}
		loaded.UVs[i] = uvs.gather(l.surface, l.group, 0)
	}
	if want.Colors && l.isColored {
		colors, err := l.loadColors()
		if err != nil {
			return nil, err
		}
		loaded.Colors = colors.gather(l.surface, l.group, 1)
	}
	return loaded, nil
}

// triangulate sets the indices, and returns the control point of each corner.
func (l *loader) triangulate(loaded *model.Geometry, points []float32) (pointOf []uint32) {
	pointOf = make([]uint32, 0, loaded.Count)
	loaded.Indices = make([]uint32, 0, 3*(loaded.Count-2*len(l.group.polygons)))
	var triangulator geometry.Triangulator
	for _, polygon := range l.group.polygons {
		corners := l.corners[l.starts[polygon]:l.starts[polygon+1]]
		for _, place := range triangulator.Cut(points, corners) {
			loaded.Indices = append(loaded.Indices, uint32(len(pointOf))+place)
		}
		pointOf = append(pointOf, corners...)
	}
	return pointOf
}

// weld joins equal vertices, and returns the control point of each that is left.
func weld(loaded *model.Geometry, pointOf []uint32) []uint32 {
	lists := [][]byte{geometry.AsBytes(pointOf), geometry.AsBytes(loaded.Normals), geometry.AsBytes(loaded.Colors)}
	for _, set := range loaded.UVs {
		lists = append(lists, geometry.AsBytes(set))
	}
	indices := geometry.Gather(geometry.FirstEqual(loaded.Count, lists...), 1, loaded.Indices)
	indices, kept := geometry.OrderForFetch(indices, loaded.Count)
	loaded.Count = len(kept)
	loaded.Indices = indices
	loaded.Normals = geometry.Gather(loaded.Normals, 3, kept)
	loaded.Colors = geometry.Gather(loaded.Colors, 4, kept)
	for i, set := range loaded.UVs {
		loaded.UVs[i] = geometry.Gather(set, 2, kept)
	}
	return geometry.Gather(pointOf, 1, kept)
}

// convert changes the file's conventions into the model's.
func (l *loader) convert(loaded *model.Geometry) error {
	l.baked.move(loaded.Positions, false)
	forNormals := l.baked.forNormals()
	forNormals.move(loaded.Normals, true)
	if !allFinite(loaded.Positions) || !allFinite(loaded.Normals) {
		return l.overflow()
	}
	if l.baked.mirrors() {
		for triangle := loaded.Indices; len(triangle) > 0; triangle = triangle[3:] {
			triangle[1], triangle[2] = triangle[2], triangle[1]
		}
	}
	// FBX measures V upwards.
	for _, set := range loaded.UVs {
		for i := 1; i < len(set); i += 2 {
			set[i] = 1 - set[i]
		}
	}
	// Programs paint and export vertex colours as they appear on the screen.
	for i, channel := range loaded.Colors {
		if isAlpha := i%4 == 3; !isAlpha {
			loaded.Colors[i] = modelfile.Linear(channel)
		}
	}
	return nil
}

func (l *loader) overflow() error {
	return l.file.Invalid(l.Label(), "vertices that float32 can hold", "larger ones")
}
