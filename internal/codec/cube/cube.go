// Package cube reads a three-dimensional colour look-up table from a .cube file, as grading programs write it.
//
// What it computes is the same on every processor.
package cube

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// MaxSize bounds the points along each axis.
const MaxSize = 129

// A Table gives an output colour for each point of a grid of input colours.
type Table struct {
	Size int
	// Min and Max are the input colours at the two far corners of the grid.
	Min, Max [3]float64
	// Colors has Size³ entries. Red changes fastest, and blue slowest.
	Colors [][3]float32
}

// A SyntaxError is a fault at one line, counted from 1.
type SyntaxError struct {
	Line  int
	Cause error
}

func (e *SyntaxError) Error() string { return e.Cause.Error() }

// Parse reads a file. Its error is a *SyntaxError, whose text is a phrase for what was found.
func Parse(text []byte) (*Table, error) {
	table := &Table{Max: [3]float64{1, 1, 1}}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		content, _, _ := strings.Cut(string(line), "#")
		if err := table.readLine(strings.Fields(content)); err != nil {
			return nil, &SyntaxError{Line: number, Cause: err}
		}
	}
	if err := table.checkWhole(); err != nil {
		return nil, &SyntaxError{Line: max(number, 1), Cause: err}
	}
	return table, nil
}

func (t *Table) readLine(words []string) error {
	if len(words) == 0 {
		return nil
	}
	switch words[0] {
	case "TITLE":
		return nil
	case "LUT_1D_SIZE":
		return errors.New("a one-dimensional table")
	case "LUT_3D_SIZE":
		return t.readSize(strings.Join(words[1:], " "))
	case "DOMAIN_MIN":
		return readNumbers(words[1:], t.Min[:])
	case "DOMAIN_MAX":
		return readNumbers(words[1:], t.Max[:])
	case "LUT_3D_INPUT_RANGE": // DaVinci Resolve gives the domain so.
		var ends [2]float64
		err := readNumbers(words[1:], ends[:])
		t.Min = [3]float64{ends[0], ends[0], ends[0]}
		t.Max = [3]float64{ends[1], ends[1], ends[1]}
		return err
	}
	var color [3]float64
	if err := readNumbers(words, color[:]); err != nil {
		return err
	}
	if len(t.Colors) == t.points() {
		return errors.New("more rows than LUT_3D_SIZE has announced")
	}
	t.Colors = append(t.Colors, [3]float32{float32(color[0]), float32(color[1]), float32(color[2])})
	return nil
}

func (t *Table) points() int { return t.Size * t.Size * t.Size }

func (t *Table) readSize(word string) error {
	size, err := strconv.Atoi(word)
	if err != nil || size < 2 || size > MaxSize || t.Size != 0 {
		return fmt.Errorf("a LUT_3D_SIZE of %.20q, where there must be one, from 2 to %d", word, MaxSize)
	}
	t.Size = size
	return nil
}

func readNumbers(words []string, numbers []float64) error {
	valid := len(words) == len(numbers)
	for i := 0; valid && i < len(words); i++ {
		number, err := strconv.ParseFloat(words[i], 64)
		valid = err == nil && math.Abs(number) <= math.MaxFloat32
		numbers[i] = number
	}
	if !valid {
		return fmt.Errorf("%.40q in place of %d numbers", strings.Join(words, " "), len(numbers))
	}
	return nil
}

func (t *Table) checkWhole() error {
	if t.Size == 0 {
		return errors.New("no LUT_3D_SIZE")
	}
	if len(t.Colors) < t.points() {
		return fmt.Errorf("only %d of its %d rows", len(t.Colors), t.points())
	}
	for axis := range 3 {
		if t.Min[axis] >= t.Max[axis] {
			return errors.New("a DOMAIN_MIN that is not below DOMAIN_MAX")
		}
	}
	return nil
}

// Resample returns the colours of the same table on a grid of another size, whose inputs run from 0 to 1.
// A point that lies on the table's own grid keeps its colour exactly.
func (t *Table) Resample(size int) [][3]float32 {
	reds, greens, blues := t.stops(0, size), t.stops(1, size), t.stops(2, size)
	colors := make([][3]float32, 0, size*size*size)
	for _, blue := range blues {
		for _, green := range greens {
			for _, red := range reds {
				alongRed := func(g, b int) [3]float32 {
					first := (b*t.Size+g)*t.Size + red.below
					return mix(t.Colors[first], t.Colors[first+1], red.share)
				}
				alongGreen := func(b int) [3]float32 {
					return mix(alongRed(green.below, b), alongRed(green.below+1, b), green.share)
				}
				colors = append(colors, mix(alongGreen(blue.below), alongGreen(blue.below+1), blue.share))
			}
		}
	}
	return colors
}

// A stop is a place on one axis: a point of the table, and a share of the way to the next.
type stop struct {
	below int
	share float64
}

// stops returns where the points of another grid lie on one axis of the table.
func (t *Table) stops(axis, size int) []stop {
	last, otherLast := float64(t.Size-1), float64(size-1)
	stops := make([]stop, size)
	for i := range stops {
		fromMin := float64(i) - float64(t.Min[axis]*otherLast)
		place := float64(fromMin*last) / float64((t.Max[axis]-t.Min[axis])*otherLast)
		place = min(max(place, 0), last)
		below := min(int(place), t.Size-2)
		stops[i] = stop{below: below, share: place - float64(below)}
	}
	return stops
}

func mix(from, to [3]float32, share float64) (mixed [3]float32) {
	for channel := range mixed {
		kept := float64(float64(from[channel]) * (1 - share))
		mixed[channel] = float32(kept + float64(float64(to[channel])*share))
	}
	return mixed
}
