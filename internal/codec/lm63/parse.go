// Package lm63 reads IES LM-63 photometric files, and resamples them to a table.
//
// It takes Type C photometry in every edition from 1986 on, as people's tools save it: with any line ends, with
// commas or spaces between numbers, and with words or padding after the data. Only the shape of the light is kept,
// and not its brightness. Every error is an *Error that says how to repair the file.
package lm63

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// MaxBytes bounds a file. One that is measured at every half degree is a tenth of this.
const MaxBytes = 32 << 20

// A Distribution is a luminaire's intensity by direction. Angles are in degrees, and ascend. There are at least two
// vertical angles and one horizontal angle, and the horizontal ones have a known symmetry.
type Distribution struct {
	// vertical angles start straight down.
	vertical, horizontal []float64
	// candela has, for each horizontal angle, a value for each vertical one.
	candela []float64
}

// An Error says what is wrong with a file, and how to repair it.
type Error struct {
	Line                   int // 0 for the file as a whole
	Expected, Actual, Hint string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d: expected %s, found %s", e.Line, e.Expected, e.Actual)
}

var (
	// Only free text comes before this line, and editions differ in nothing else that matters here.
	tiltLine = regexp.MustCompile(`(?i)(?:^|[\r\n])[ \t]*TILT[ \t]*=[ \t]*([^\r\n]*)`)
	// A file that separates numbers by spaces has no other use for a comma between digits.
	decimalComma = regexp.MustCompile(`\d+,\d+[ \t;]+-?\d|\d[ \t;]+-?\d+,\d+`)
)

// endOfFile is the Ctrl-Z with which DOS programs end a text.
const endOfFile = "\x1a"

// Parse reads a file's text. Its keywords may be in any encoding that extends ASCII.
func Parse(text string) (*Distribution, error) {
	if len(text) > MaxBytes {
		return nil, &Error{
			Expected: fmt.Sprintf("at most %d MiB", MaxBytes>>20),
			Actual:   fmt.Sprintf("%d bytes", len(text)),
			Hint:     "export it with fewer angles",
		}
	}
	match := tiltLine.FindStringSubmatchIndex(text)
	if match == nil {
		return nil, notLM63(text)
	}
	tilt := text[match[2]:match[3]]
	numbersStart := match[1]
	numbers, _, _ := strings.Cut(text[numbersStart:], endOfFile)

	s := &scanner{text: text[:numbersStart+len(numbers)], end: numbersStart}
	s.skipTilt(tilt)
	distribution := s.distribution()
	if s.err == nil {
		return distribution, nil
	}

	// A decimal comma splits a number in two, and the first sign of that can be anywhere after it.
	if comma := decimalComma.FindStringIndex(numbers); comma != nil {
		return nil, &Error{
			Line:     s.lineAt(numbersStart + comma[0]),
			Expected: "numbers with a decimal point, since a comma separates them",
			Actual:   strconv.Quote(numbers[comma[0]:comma[1]]) + ", and then not " + s.err.Expected,
			Hint:     "write 1234.5, not 1234,5 or 1,234.5",
		}
	}
	return nil, s.err
}

func notLM63(text string) *Error {
	opening := text[:min(len(text), 16)]
	return &Error{
		Expected: "an LM-63 file, which has a line that starts with TILT=",
		Actual:   fmt.Sprintf("no such line in %d bytes that start with %q", len(text), opening),
		Hint: "export it as IES, in UTF-8 or in UTF-16 with a byte order mark; " +
			"EULUMDAT and TM-33 are other formats",
	}
}

// skipTilt passes over the tilt factors, if the value after TILT= says that they follow. They scale all directions
// alike, so they leave the shape as it is. A value with a dot in it names a file of such factors.
func (s *scanner) skipTilt(value string) {
	if !strings.HasPrefix(strings.ToUpper(value), "INCLUDE") || strings.Contains(value, ".") {
		return
	}
	s.skip(1, "the lamp geometry of TILT=INCLUDE")
	angles := s.count("the number of tilt angles", 0)
	s.skip(2*angles, "a tilt angle or factor")
}

// distribution reads all that follows the tilt. Its result is incomplete if the scanner has failed.
func (s *scanner) distribution() *Distribution {
	s.skip(2, "the number of lamps and their lumens")
	multiplier := s.number("the candela multiplier")
	s.require(multiplier > 0, "a positive candela multiplier")
	verticalCount := s.count("the number of vertical angles", 2)
	horizontalCount := s.count("the number of horizontal angles", 1)
	s.requireTypeC()
	s.skip(7, "the units, size, ballast factors and watts")

	var d Distribution
	d.vertical = s.angles(verticalCount, "vertical", 180)
	d.horizontal = s.angles(horizontalCount, "horizontal", 360)
	if s.err == nil && d.symmetry() == unknown {
		s.reject("horizontal angles from 0 to 90, from 0 to 180 or beyond, or from 90 to 270")
	}
	d.candela = s.candela(verticalCount, horizontalCount)
	return &d
}

func (s *scanner) requireTypeC() {
	const expected, hint = "Type C photometry (1)", "ask for a Type C file, or convert it with a photometric tool"
	switch s.number("the photometric type") {
	case 1:
	case 2:
		s.fail(expected, "Type B (2)", hint)
	case 3:
		s.fail(expected, "Type A (3)", hint)
	default:
		s.reject("the photometric type 1, for Type C")
	}
}

func (s *scanner) angles(count int, direction string, most float64) []float64 {
	expected := fmt.Sprintf("%d %s angles that ascend, between 0 and %g", count, direction, most)
	var angles []float64
	for len(angles) < count && s.err == nil {
		angle := s.number(expected)
		ascends := len(angles) == 0 || angle > angles[len(angles)-1]
		s.require(ascends && 0 <= angle && angle <= most, expected)
		angles = append(angles, angle)
	}
	return angles
}

// candela reads the table that ends the file. It grows as values arrive, since the counts may be far too large.
func (s *scanner) candela(verticalCount, horizontalCount int) []float64 {
	table := fmt.Sprintf("%d × %d candela values", verticalCount, horizontalCount)
	expected := "one of the " + table
	total := int64(verticalCount) * int64(horizontalCount)
	var values []float64
	for int64(len(values)) < total && s.err == nil {
		value := s.number(expected)
		s.require(value >= 0, "a candela value of at least 0")
		values = append(values, value)
	}
	// Words may follow, such as END. More numbers mean that the counts are wrong, and so is the table.
	if _, isNumber := parseNumber(s.nextWord()); isNumber {
		s.reject("the end, after " + table)
	}
	return values
}
