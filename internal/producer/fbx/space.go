package fbx

import (
	"fmt"
	"math"
)

// convertUnits is the setting that turns a file's units and axes into the engine's.
//
// The engine's own importer leaves them as they are, and games make up for that in their code. So a sidecar without the
// setting keeps them too, and `packcook import` puts the setting into each sidecar that it starts.
const convertUnits = "convertUnits"

// A space is how a file's coordinates become the engine's: metres, with Y up, Z to the front and X to the right.
//
// The change is made in every node, vertex and key, rather than in a node on top. So a mesh is right on its own, and no
// node's path changes.
type space struct {
	// from has the file's axis for each of the engine's, and signs has its direction.
	from  [3]int
	signs vector
	// unit is in metres.
	unit float64
	// handedness is −1 if the change mirrors.
	handedness float64
}

var engineSpace = space{from: [3]int{0, 1, 2}, signs: ones, unit: 1, handedness: 1}

func (p *parser) readSpace() {
	own := p.fileSpace()
	convert, given := p.Flag(convertUnits)
	p.space = engineSpace
	switch {
	case convert:
		p.space = own
	case !given && own != engineSpace:
		p.WarnOfSetting(convertUnits,
			fmt.Sprintf("%s keeps its own axes and its unit of %g m, as with the engine's importer", p.Source.File, own.unit),
			"set it to true for metres with Y up, or to false if the game makes up for them")
	}
}

func (p *parser) fileSpace() space {
	own := engineSpace
	var taken [3]bool
	for axis, name := range []string{"CoordAxis", "UpAxis", "FrontAxis"} {
		from := p.settings.integer(name, int64(axis))
		if from < 0 || from > 2 || taken[from] {
			p.Repair("GlobalSettings", "three different axes", "axes that make no sense, so Y is taken to be up")
			own = engineSpace
			break
		}
		taken[from] = true
		own.from[axis] = int(from)
		own.signs[axis] = math.Copysign(1, p.settings.number(name+"Sign", 1))
	}
	if change := own.matrix(1); change.mirrors() {
		own.handedness = -1
	}
	const centimetresInMetre = 100
	centimetres := p.settings.number("UnitScaleFactor", 1)
	if centimetres < 1e-9 {
		p.Repair("GlobalSettings", "a unit with a length", "a unit of no length, so it is taken to be a centimetre")
		centimetres = 1
	}
	own.unit = centimetres / centimetresInMetre
	return own
}

// unitBelow returns the metres that a length of 1 is to stand for in a root's own space, given the root's scale.
//
// Blender writes lengths in metres, calls them centimetres, and scales each root by 100. Such a root is better scaled
// back, which leaves everything below it as it was modelled.
func (s *space) unitBelow(scale vector) float64 {
	if s.unit < 1 && times(scale.dot(scale), s.unit) > 3 {
		return 1
	}
	return s.unit
}

func (s *space) scale(v vector) vector { return vector{v[s.from[0]], v[s.from[1]], v[s.from[2]]} }

func (s *space) direction(v vector) vector { return s.scale(v).by(s.signs) }

func (s *space) rotation(r rotation) rotation {
	axis := s.direction(vector{r.x, r.y, r.z}).scaled(s.handedness)
	return rotation{x: axis[0], y: axis[1], z: axis[2], w: r.w}
}

// matrix converts points whose unit is the given one.
func (s *space) matrix(unit float64) matrix {
	var change matrix
	for axis, from := range s.from {
		change.axes[from][axis] = times(s.signs[axis], unit)
	}
	return change
}

// inverse is that of matrix.
func (s *space) inverse(unit float64) matrix {
	var change matrix
	for axis, from := range s.from {
		change.axes[axis][from] = s.signs[axis] / unit
	}
	return change
}
