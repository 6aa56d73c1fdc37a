package obj

import (
	"iter"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/modelfile"
)

// A statement is one line of an OBJ or MTL file, with any that continue it.
type statement struct {
	line int
	// keyword is in lower case.
	keyword string
	rest    string
}

func (s statement) where() string { return "line " + strconv.Itoa(s.line) }

// name returns the rest as one name, which may have spaces. Bytes that are not UTF-8 cannot go into JSON.
func (s statement) name() string {
	return strings.Clone(strings.ToValidUTF8(strings.TrimSpace(s.rest), "\uFFFD"))
}

// values returns the rest without its comment. A name keeps its own, since "Material #25" is a common one.
func (s statement) values() string {
	values, _, _ := strings.Cut(s.rest, "#")
	if strings.HasSuffix(values, "1.") {
		return s.rest // Windows prints NaN as -1.#IND.
	}
	return values
}

// statements yields all but comments and empty lines.
func statements(data []byte) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		text := strings.ReplaceAll(string(data), "\r", "\n")
		for number := 1; text != ""; number++ {
			line, breaks := cutLine(text)
			text = text[min(len(line)+1, len(text)):]
			if breaks > 0 {
				line = strings.ReplaceAll(line, "\\\n", " ")
			}
			keyword, rest := modelfile.CutWord(line)
			isComment := keyword == "" || keyword[0] == '#'
			if !isComment && !yield(statement{line: number, keyword: strings.ToLower(keyword), rest: rest}) {
				return
			}
			number += breaks
		}
	}
}

// cutLine returns the first line with those that a backslash joins to it, and how many those are.
func cutLine(text string) (line string, breaks int) {
	for start := 0; ; breaks++ {
		length := strings.IndexByte(text[start:], '\n')
		if length < 0 {
			return text, breaks
		}
		line = text[:start+length]
		// A comment may end with the name of a folder.
		if !strings.HasSuffix(line, `\`) || line[0] == '#' {
			return line, breaks
		}
		start = len(line) + 1
	}
}
