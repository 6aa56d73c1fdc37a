package obj

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/modelfile"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// shapes are the content of an OBJ file.
type shapes struct {
	// lists has what corners refer to. Each starts with an element of zeros, so the index 0 stands for none.
	lists [listCount][]float32
	// colors has three numbers for each position, up to the last that has any. Those of a plain one are −1.
	colors []float32
	// corners has an index into each of the lists, for each corner of each face.
	corners []uint32

	groups []*group
	// materials are the names that faces use, and libraries the MTL files, in the order of the file.
	materials, libraries []string
}

// The lists, in the order in which a corner names them.
const (
	positions = iota
	uvs
	normals
	listCount
)

var (
	listSizes = [listCount]int{3, 2, 3}
	listNames = [listCount]string{"vertex", "texture coordinate", "normal"}
)

// A group is the faces under one name.
type group struct {
	name  string
	parts []*part
}

// A part is the faces of one group that have one material.
type part struct {
	material  int
	faces     []face
	triangles int
	isColored bool
}

// A face is a run of corners. It is flat if its smoothing group is 0.
type face struct{ first, count, smoothing uint32 }

type partKey struct{ group, material string }

// A shapeParser has what the statements so far have set.
type shapeParser struct {
	shapes
	file *modelfile.File

	key       partKey
	smoothing uint32
	// part is that of the key, or nil until a face needs it.
	part *part

	parts           map[partKey]*part
	groupsByName    map[string]*group
	materialsByName map[string]int
	// warned has what has been left out or repaired, so that each is told once.
	warned map[string]bool
}

func parseShapes(file *modelfile.File) (*shapes, error) {
	p := &shapeParser{
		file:            file,
		parts:           map[partKey]*part{},
		groupsByName:    map[string]*group{},
		materialsByName: map[string]int{"": model.None},
		warned:          map[string]bool{},
	}
	for list, size := range listSizes {
		p.lists[list] = make([]float32, size)
	}
	for s := range statements(file.Data) {
		if err := p.apply(s); err != nil {
			return nil, err
		}
	}
	if len(p.groups) == 0 {
		return nil, file.Invalid("the file", "at least one", "no faces")
	}
	// Some scanners write each channel as a byte.
	if slices.ContainsFunc(p.colors, func(channel float32) bool { return channel >= 2 }) {
		for i := range p.colors {
			p.colors[i] /= 255
		}
	}
	return &p.shapes, nil
}

func (p *shapeParser) apply(s statement) error {
	switch s.keyword {
	case "v":
		return p.addPosition(s)
	case "vt":
		p.addElement(s, uvs)
	case "vn":
		p.addElement(s, normals)
	case "f":
		return p.addFace(s)
	case "o", "g":
		p.key.group = s.name()
		p.part = nil
	case "usemtl":
		p.key.material = s.name()
		p.part = nil
	case "mtllib":
		p.libraries = append(p.libraries, s.name())
	case "s":
		word, _ := modelfile.CutWord(s.rest)
		number, _ := strconv.ParseUint(strings.Replace(word, "on", "1", 1), 10, 32) // "off" gives 0.
		p.smoothing = uint32(number)
	case "l", "p", "curv", "surf":
		if p.isNew("lines") {
			p.file.Drop(s.where(), "faces", "lines, points or free-form shapes, which are left out")
		}
	}
	return nil
}

func (p *shapeParser) isNew(warning string) bool {
	isNew := !p.warned[warning]
	p.warned[warning] = true
	return isNew
}

// addPosition reads three numbers, which a weight or a colour may follow.
func (p *shapeParser) addPosition(s statement) error {
	var numbers [6]float32
	count := 0
	word, rest := modelfile.CutWord(s.values())
	for ; count < 3 || count < len(numbers) && word != ""; count++ {
		var ok bool
		if numbers[count], ok = modelfile.Number(word); !ok {
			return p.file.Invalid(s.where(), "a finite number", modelfile.Quote(word))
		}
		word, rest = modelfile.CutWord(rest)
	}
	if count == len(numbers) {
		for len(p.colors) < len(p.lists[positions]) {
			p.colors = append(p.colors, -1)
		}
		p.colors = append(p.colors, max(numbers[3], 0), max(numbers[4], 0), max(numbers[5], 0))
	}
	p.lists[positions] = append(p.lists[positions], numbers[:3]...)
	return nil
}

// addElement reads a texture coordinate or a normal. Exporters write NaN for those of a face that has no area.
func (p *shapeParser) addElement(s statement, list int) {
	rest := s.values()
	for range listSizes[list] {
		var word string
		word, rest = modelfile.CutWord(rest)
		value, ok := modelfile.Number(word)
		if !ok && word != "" && p.isNew("number") {
			p.file.Repair(s.where(), "a finite number", modelfile.Quote(word)+", which counts as 0")
		}
		p.lists[list] = append(p.lists[list], value)
	}
}

func (p *shapeParser) addFace(s statement) error {
	first := len(p.corners) / listCount
	isColored := false
	for word, rest := modelfile.CutWord(s.values()); word != ""; word, rest = modelfile.CutWord(rest) {
		if err := p.addCorner(s, word); err != nil {
			return err
		}
		isColored = isColored || p.colorOf(p.corners[len(p.corners)-listCount]) != nil
	}
	count := len(p.corners)/listCount - first
	switch {
	case count > geometry.MaxPolygonCorners:
		limit := strconv.Itoa(geometry.MaxPolygonCorners)
		return p.file.TooLarge(s.where(), limit, fmt.Sprintf("a face of %d corners", count))
	case count < 3:
		if p.isNew("face") {
			p.file.Repair(s.where(), "three corners", "a face of fewer than three corners, which is left out")
		}
		return nil
	}
	to := p.currentPart()
	to.faces = append(to.faces, face{first: uint32(first), count: uint32(count), smoothing: p.smoothing})
	to.triangles += count - 2
	to.isColored = to.isColored || isColored
	return nil
}

// addCorner reads up to three indices between slashes. Each counts from 1, or if negative from the last so far.
func (p *shapeParser) addCorner(s statement, word string) error {
	rest := word
	for list := range listCount {
		var digits string
		digits, rest, _ = strings.Cut(rest, "/")
		last := len(p.lists[list])/listSizes[list] - 1
		// Some exporters fill in the indices of a list that they do not write.
		if list != positions && (digits == "" || digits == "0" || last == 0) {
			p.corners = append(p.corners, 0)
			continue
		}
		index, _ := strconv.Atoi(digits) // A failure gives an index that is out of range.
		if index < 0 {
			index += last + 1
		}
		if index < 1 || index > last {
			expected := fmt.Sprintf("a %s among the %d so far", listNames[list], last)
			return p.file.Invalid(s.where(), expected, "the corner "+modelfile.Quote(word))
		}
		p.corners = append(p.corners, uint32(index))
	}
	return nil
}

// currentPart makes groups and materials only as faces need them, so an empty one gets no asset.
func (p *shapeParser) currentPart() *part {
	if p.part == nil {
		p.part = p.parts[p.key]
	}
	if p.part != nil {
		return p.part
	}
	material, isKnown := p.materialsByName[p.key.material]
	if !isKnown {
		material = len(p.materials)
		p.materialsByName[p.key.material] = material
		p.materials = append(p.materials, p.key.material)
	}
	owner := p.groupsByName[p.key.group]
	if owner == nil {
		owner = &group{name: p.key.group}
		p.groupsByName[owner.name] = owner
		p.groups = append(p.groups, owner)
	}
	p.part = &part{material: material}
	p.parts[p.key] = p.part
	owner.parts = append(owner.parts, p.part)
	return p.part
}
