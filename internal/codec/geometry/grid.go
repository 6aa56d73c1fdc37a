package geometry

import "math"

// A Grid is the whole multiples of a step. The zero Grid holds every number, so it rounds none.
type Grid struct {
	// perUnit is how many steps make 1.
	perUnit float64
}

// The steps of all grids lie between 1/finestGrid and finestGrid, which is past what a float32 can tell.
const finestGrid = 1e50

// BinaryGrid returns the coarsest grid whose step is a power of two and at most the given one.
// The low bits of its numbers are zero, so they compress well as float32.
func BinaryGrid(step float64) Grid {
	if !isUsableStep(step) {
		return Grid{}
	}
	_, exponent := math.Frexp(step)
	return Grid{perUnit: math.Ldexp(1, 1-exponent)}
}

// DecimalGrid returns the coarsest grid whose step is a power of ten, and at most both 1 and the given one.
// Its numbers are short as text.
func DecimalGrid(step float64) Grid {
	if !isUsableStep(step) {
		return Grid{}
	}
	grid := Grid{perUnit: 1}
	for grid.perUnit*step < 1 {
		grid = grid.Tenth()
	}
	return grid
}

func isUsableStep(step float64) bool { return step > 1/finestGrid && step < finestGrid }

// Tenth returns the grid with ten steps in each of this one's.
func (g Grid) Tenth() Grid { return Grid{perUnit: 10 * g.perUnit} }

// Round returns the number of the grid that is nearest to a value. That is never −0.
func (g Grid) Round(value float32) float32 {
	if g.perUnit == 0 {
		return value
	}
	return float32(math.RoundToEven(float64(value)*g.perUnit)/g.perUnit) + 0
}

// Rounded returns a rounded copy of a list. A nil list stays nil.
func (g Grid) Rounded(list []float32) []float32 {
	if list == nil || g.perUnit == 0 {
		return list
	}
	rounded := make([]float32, len(list))
	for i, value := range list {
		rounded[i] = g.Round(value)
	}
	return rounded
}
