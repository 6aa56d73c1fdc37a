package fbx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/packcook/packcook/internal/asset/modelfile"
	container "github.com/packcook/packcook/internal/codec/fbx"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// A surface is a Geometry of polygons. They share control points, which are what skins and blend shapes move, while
// each of their corners may have a normal, a colour and texture coordinates of its own.
type surface struct {
	*object
	// corners has the control point of each corner. Polygon i has those from starts[i] up to starts[i+1].
	corners, starts []uint32
	// pointCount is one more than the last control point that a corner has.
	pointCount int
	// slots says which of its node's materials each polygon has. One slot stands for all the polygons.
	slots   []int32
	uvNames []string

	skin   *skin
	shapes []*shapeChannel

	// The bulk is loaded once, for all the surface's meshes and primitives.
	loadPoints              func() ([]float32, error)
	loadNormals, loadColors func() (*attribute, error)
	loadUVs                 []func() (*attribute, error)
}

func (p *parser) readSurface(source *object) (*surface, error) {
	s := &surface{object: source}
	if err := p.readPolygons(s); err != nil {
		return nil, err
	}
	if err := p.readSlots(s); err != nil {
		return nil, err
	}
	s.prepareLoads(p.File)
	p.warnOfLostShape(source)
	var err error
	s.shapes, err = p.readShapes(source)
	if err != nil {
		return nil, err
	}
	s.skin, err = p.readSkin(s)
	return s, err
}

// warnOfLostShape names what the author's program did to the polygons, and the file does not hold the result of.
func (p *parser) warnOfLostShape(source *object) {
	if source.part("Deformer", "VertexCacheDeformer") != nil {
		p.Drop(source.Label(), "no vertex cache", "a vertex cache, which the engine cannot play, so it keeps one shape")
	}
	isSmoothed := source.record.Child("Smoothness").Value(0).Int() > 0
	if isSmoothed && source.record.Child("PreviewDivisionLevels").Value(0).Int() > 0 {
		p.Drop(source.Label(), "its final polygons", "a subdivision that was not applied, so its plain polygons are drawn")
	}
}

func (p *parser) readPolygons(s *surface) error {
	written, err := numbers[int32](p.File, s.object, s.record.Child("PolygonVertexIndex"))
	if err != nil {
		return err
	}
	s.corners = make([]uint32, len(written))
	s.starts = []uint32{0}
	for i, point := range written {
		// The last corner of a polygon is written as its complement.
		if point < 0 || i == len(written)-1 {
			size := i + 1 - int(s.starts[len(s.starts)-1])
			if size > geometry.MaxPolygonCorners {
				limit := fmt.Sprintf("%d corners", geometry.MaxPolygonCorners)
				return p.TooLarge(s.Label(), limit, fmt.Sprintf("a polygon of %d corners", size))
			}
			s.starts = append(s.starts, uint32(i+1))
		}
		s.corners[i] = uint32(max(point, ^point))
		s.pointCount = max(s.pointCount, int(s.corners[i])+1)
	}
	return s.checkPointCount(p.File, s.record.Child("Vertices").Len())
}

func (s *surface) checkPointCount(file *modelfile.File, coordinates int) error {
	if s.pointCount <= coordinates/3 {
		return nil
	}
	expected := fmt.Sprintf("corners among its %d vertices", coordinates/3)
	return file.Invalid(s.Label(), expected, "a corner at vertex "+strconv.Itoa(s.pointCount-1))
}

func (p *parser) readSlots(s *surface) (err error) {
	element := s.record.Child("LayerElementMaterial")
	s.slots, err = numbers[int32](p.File, s.object, element.Child("Materials"))
	if mappingOf(element) == allSame {
		s.slots = s.slots[:min(len(s.slots), 1)]
	}
	return err
}

func (s *surface) slotOf(polygon int) int {
	if len(s.slots) == 0 {
		return 0
	}
	return int(s.slots[min(polygon, len(s.slots)-1)])
}

func (s *surface) prepareLoads(file *modelfile.File) {
	s.loadPoints = sync.OnceValues(func() ([]float32, error) {
		points, err := finiteNumbers[float32](file, s.object, "Vertices")
		return points, cmp.Or(err, s.checkPointCount(file, len(points)))
	})
	lazy := func(element *container.Record, values, indices string, size int) func() (*attribute, error) {
		return sync.OnceValues(func() (*attribute, error) { return s.loadAttribute(file, element, values, indices, size) })
	}
	s.loadNormals = lazy(s.record.Child("LayerElementNormal"), "Normals", "NormalsIndex", 3)
	s.loadColors = lazy(s.record.Child("LayerElementColor"), "Colors", "ColorIndex", 4)

	var sets []*container.Record
	for i := range s.record.Children {
		if element := &s.record.Children[i]; element.Name == "LayerElementUV" {
			sets = append(sets, element)
		}
	}
	slices.SortStableFunc(sets, func(a, b *container.Record) int {
		return cmp.Compare(a.Value(0).Int(), b.Value(0).Int())
	})
	for _, element := range sets {
		s.uvNames = append(s.uvNames, element.Child("Name").Value(0).Text())
		s.loadUVs = append(s.loadUVs, lazy(element, "UV", "UVIndex", 2))
	}
}

// A mapping says what an attribute has a value for.
type mapping int

const (
	byCorner mapping = iota
	byPoint
	byPolygon
	allSame
)

var mappings = map[string]mapping{
	"ByVertice": byPoint, "ByVertex": byPoint, "ByControlPoint": byPoint, "ByPolygon": byPolygon, "AllSame": allSame,
}

func mappingOf(element *container.Record) mapping {
	return mappings[element.Child("MappingInformationType").Value(0).Text()]
}

// An attribute is a LayerElement.
type attribute struct {
	mapping mapping
	// values has size finite numbers for each entry. Unless indices is nil, it says which entry each item has.
	values  []float32
	size    int
	indices []int32
}

// loadAttribute returns nil for one that is absent or empty.
func (s *surface) loadAttribute(
	file *modelfile.File, element *container.Record, values, indices string, size int,
) (loaded *attribute, err error) {
	loaded = &attribute{mapping: mappingOf(element), size: size}
	loaded.values, err = numbers[float32](file, s.object, element.Child(values))
	if err != nil || len(loaded.values) < size {
		return nil, err
	}
	for i, number := range loaded.values {
		if !isFinite(float64(number)) {
			loaded.values[i] = 0
		}
	}
	if !element.Child("ReferenceInformationType").Value(0).Is("Direct") {
		loaded.indices, err = numbers[int32](file, s.object, element.Child(indices))
	}
	return loaded, err
}

// gather returns the values at the corners of some polygons. A corner that has none, as one that the author did not
// unwrap has not, gets absent for each number. A nil attribute gives nil.
func (a *attribute) gather(s *surface, from *group, absent float32) []float32 {
	if a == nil {
		return nil
	}
	gathered := make([]float32, a.size*from.cornerCount)
	rest := gathered
	entries := len(a.values) / a.size
	for _, polygon := range from.polygons {
		for corner := s.starts[polygon]; corner < s.starts[polygon+1]; corner++ {
			items := [...]uint32{byCorner: corner, byPoint: s.corners[corner], byPolygon: polygon, allSame: 0}
			entry := a.entryOf(items[a.mapping])
			for i := range a.size {
				rest[i] = absent
				if entry >= 0 && entry < entries {
					rest[i] = narrow(float64(a.values[a.size*entry+i]))
				}
			}
			rest = rest[a.size:]
		}
	}
	return gathered
}

func (a *attribute) entryOf(item uint32) int {
	switch {
	case a.indices == nil:
		return int(item)
	case int(item) < len(a.indices):
		return int(a.indices[item])
	}
	return -1
}
