package lm63

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A scanner reads numbers, however they are spread over lines. It keeps only its first error, so a caller may read
// on after a failure and look at err once.
type scanner struct {
	text       string
	start, end int // the offsets of the last word
	err        *Error
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' }

// nextWord returns "" at the end of the text.
func (s *scanner) nextWord() string {
	s.start = s.end
	for s.start < len(s.text) && isSeparator(s.text[s.start]) {
		s.start++
	}
	s.end = s.start
	for s.end < len(s.text) && !isSeparator(s.text[s.end]) {
		s.end++
	}
	return s.text[s.start:s.end]
}

// lineAt counts LF, CR and CRLF as one line end each.
func (s *scanner) lineAt(offset int) int {
	before := s.text[:offset]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}

// fail records an error on the line of the last word.
func (s *scanner) fail(expected, actual, hint string) {
	if s.err == nil {
		s.err = &Error{Line: s.lineAt(s.start), Expected: expected, Actual: actual, Hint: hint}
	}
}

// reject records that the last word is not what was expected.
func (s *scanner) reject(expected string) {
	if s.start == s.end {
		s.fail(expected, "the end of the file", "restore the file, which is cut short, or correct its counts of angles")
		return
	}
	const longestQuote = 40
	word := s.text[s.start:min(s.end, s.start+longestQuote)]
	s.fail(expected, strconv.Quote(word), "correct this value or the counts of angles, or export the file again")
}

// require rejects the last word unless a condition about it holds.
func (s *scanner) require(holds bool, expected string) {
	if !holds {
		s.reject(expected)
	}
}

// parseNumber refuses NaN and huge values, so that no arithmetic on the result can overflow.
func parseNumber(word string) (float64, bool) {
	value, err := strconv.ParseFloat(word, 64)
	return value, err == nil && math.Abs(value) <= math.MaxFloat32
}

func (s *scanner) number(expected string) float64 {
	value, ok := parseNumber(s.nextWord())
	s.require(ok, expected)
	return value
}

func (s *scanner) skip(count int, expected string) {
	for i := 0; i < count && s.err == nil; i++ {
		s.number(expected)
	}
}

// count reads how many of something the file holds. It returns 0 once the scanner has failed.
func (s *scanner) count(expected string, least float64) int {
	value := s.number(expected)
	if value != math.Trunc(value) || value < least || value > MaxBytes {
		s.reject(fmt.Sprintf("%s, a whole number of at least %g", expected, least))
	}
	if s.err != nil {
		return 0
	}
	return int(value)
}
