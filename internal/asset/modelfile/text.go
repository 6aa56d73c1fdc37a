package modelfile

import (
	"math"
	"strconv"
	"strings"
)

func isBlank(char byte) bool { return char <= ' ' }

// CutWord returns the first word of a text, and what follows it. The word is "" if there are only blanks.
func CutWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && isBlank(text[start]) {
		start++
	}
	end := start
	for end < len(text) && !isBlank(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

// Number parses a word that is a finite number. Exporters in some locales write a comma for its point.
func Number(word string) (value float32, ok bool) {
	wide, err := strconv.ParseFloat(word, 32)
	if err != nil {
		wide, err = strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 32)
	}
	if err != nil || math.IsNaN(wide) || math.IsInf(wide, 0) {
		return 0, false
	}
	return float32(wide), true
}

// Quote returns the start of a piece of a file, for a message.
func Quote(text string) string {
	const longest = 40
	return strconv.Quote(text[:min(len(text), longest)])
}
