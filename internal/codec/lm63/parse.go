// Package lm63 reads IES LM-63 photometric files of Type C, of every edition from 1986 on.
package lm63

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// MaxBytes bounds a file. One measured at every half degree is a tenth of this.
const MaxBytes = 32 << 20

// A Distribution is a luminaire's intensity by direction. Angles are in degrees, and ascend.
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
	tiltLine     = regexp.MustCompile(`(?i)(?:^|[\r\n])[ \t]*TILT[ \t]*=[ \t]*([^\r\n]*)`)
	decimalComma = regexp.MustCompile(`\d+,\d+[ \t;]+-?\d|\d[ \t;]+-?\d+,\d+`)
)

// endOfFile is the Ctrl-Z with which DOS programs end a text.
const endOfFile = "\x1a"

// Parse reads a file's text. Its keywords may be in any encoding that extends ASCII. The error is an *Error.
func Parse(text string) (*Distribution, error) {
	if len(text) > MaxBytes {
		return nil, &Error{0, fmt.Sprintf("at most %d MiB", MaxBytes>>20), fmt.Sprintf("%d bytes", len(text)), "export it with fewer angles"}
	}
	tilt := tiltLine.FindStringSubmatchIndex(text)
	if tilt == nil {
		return nil, &Error{0, "an LM-63 file, which has a line that starts with TILT=", fmt.Sprintf("no such line in %d bytes that start with %q", len(text), text[:min(len(text), 16)]),
			"export it as IES, in UTF-8 or in UTF-16 with a byte order mark; EULUMDAT and TM-33 are other formats"}
	}
	numbers, _, _ := strings.Cut(text[tilt[1]:], endOfFile)
	s := &scanner{text: text[:tilt[1]+len(numbers)], end: tilt[1]}
	// Tilt factors, here or in a file of their own, scale all directions alike, so they leave the shape as it is.
	if strings.HasPrefix(strings.ToUpper(text[tilt[2]:tilt[3]]), "INCLUDE") && !strings.Contains(text[tilt[2]:tilt[3]], ".") {
		s.skip(1, "the lamp geometry of TILT=INCLUDE")
		s.skip(2*s.count("the number of tilt angles", 0), "a tilt angle or factor")
	}
	d := s.distribution()
	if s.err == nil {
		return d, nil
	}
	// A decimal comma splits a number in two, and the first sign of that can be anywhere after it.
	if at := decimalComma.FindStringIndex(numbers); at != nil {
		return nil, &Error{s.lineAt(tilt[1] + at[0]), "numbers with a decimal point, since a comma separates them", strconv.Quote(numbers[at[0]:at[1]]) + ", and then not " + s.err.Expected,
			"write 1234.5, not 1234,5 or 1,234.5"}
	}
	return nil, s.err
}

func (s *scanner) distribution() *Distribution {
	s.skip(2, "the number of lamps and their lumens")
	s.need(s.number("the candela multiplier") > 0, "a positive candela multiplier")
	vertical, horizontal := s.count("the number of vertical angles", 2), s.count("the number of horizontal angles", 1)
	if photometry := s.number("the photometric type"); s.err == nil && (photometry == 2 || photometry == 3) {
		s.fail("Type C photometry (1)", map[float64]string{2: "Type B (2)", 3: "Type A (3)"}[photometry], "ask for a Type C file, or convert it with a photometric tool")
	} else {
		s.need(photometry == 1, "the photometric type 1, for Type C")
	}
	s.skip(7, "the units, size, ballast factors and watts")
	d := &Distribution{vertical: s.angles(vertical, "vertical", 180), horizontal: s.angles(horizontal, "horizontal", 360)}
	s.need(s.err != nil || d.symmetry() != unknown, "horizontal angles from 0 to 90, from 0 to 180 or beyond, or from 90 to 270")
	total := int64(vertical) * int64(horizontal)
	what := fmt.Sprintf("one of the %d × %d candela values", vertical, horizontal)
	for int64(len(d.candela)) < total && s.err == nil {
		value := s.number(what)
		s.need(value >= 0, "a candela value of at least 0")
		d.candela = append(d.candela, value)
	}
	// Words may follow, such as END. More numbers mean that the counts are wrong, and so is the table.
	if _, isNumber := parseNumber(s.next()); isNumber {
		s.need(false, fmt.Sprintf("the end, after %d × %d candela values", vertical, horizontal))
	}
	return d
}

// A scanner reads numbers, however they are spread over lines. It keeps its first error.
type scanner struct {
	text       string
	start, end int // of the last word
	err        *Error
}

func (s *scanner) next() string {
	separates := func(at int) bool { return s.text[at] <= ' ' || s.text[at] == ',' }
	for s.start = s.end; s.start < len(s.text) && separates(s.start); {
		s.start++
	}
	for s.end = s.start; s.end < len(s.text) && !separates(s.end); {
		s.end++
	}
	return s.text[s.start:s.end]
}

func (s *scanner) lineAt(offset int) int {
	before := s.text[:offset]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}

func (s *scanner) fail(expected, actual, hint string) {
	s.err = &Error{s.lineAt(s.start), expected, actual, hint}
}

// need tests a condition about the last word.
func (s *scanner) need(holds bool, expected string) {
	switch {
	case holds || s.err != nil:
	case s.start == s.end:
		s.fail(expected, "the end of the file", "restore the file, which is cut short, or correct its counts of angles")
	default:
		s.fail(expected, strconv.Quote(s.text[s.start:min(s.end, s.start+40)]), "correct this value or the counts of angles, or export the file again")
	}
}

func parseNumber(word string) (float64, bool) {
	value, err := strconv.ParseFloat(word, 64)
	return value, err == nil && math.Abs(value) <= math.MaxFloat32
}

func (s *scanner) number(what string) float64 {
	value, ok := parseNumber(s.next())
	s.need(ok, what)
	return value
}

func (s *scanner) skip(count int, what string) {
	for i := 0; i < count && s.err == nil; i++ {
		s.number(what)
	}
}

func (s *scanner) count(what string, least float64) int {
	value := s.number(what)
	if s.need(value == math.Trunc(value) && least <= value && value <= MaxBytes, fmt.Sprintf("%s, a whole number of at least %g", what, least)); s.err != nil {
		return 0
	}
	return int(value)
}

func (s *scanner) angles(count int, which string, most float64) (angles []float64) {
	what := fmt.Sprintf("%d %s angles that ascend, between 0 and %g", count, which, most)
	for len(angles) < count && s.err == nil {
		angle := s.number(what)
		s.need(0 <= angle && angle <= most && (angles == nil || angle > angles[len(angles)-1]), what)
		angles = append(angles, angle)
	}
	return angles
}
