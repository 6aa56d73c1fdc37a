package fbx

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
)

// A textParser reads records of the form `Name: value, value { records }`. A semicolon starts a comment.
type textParser struct {
	builder
	data []byte
	at   int
}

// versionComment is how the text form starts. It tells the version even of a file that is too old to parse.
var versionComment = regexp.MustCompile(`^\s*; FBX (\d)\.(\d)`)

func parseText(data []byte) (*File, error) {
	p := &textParser{builder: builder{names: map[string]string{}}, data: bytes.TrimPrefix(data, []byte("\ufeff"))}
	file := &File{IsText: true}
	if digits := versionComment.FindSubmatch(p.data[:min(len(p.data), 64)]); digits != nil {
		file.Version = 1000*int(digits[1][0]-'0') + 100*int(digits[2][0]-'0')
		if file.Version < OldestVersion {
			return nil, VersionError(file.Version)
		}
	}
	if file.Version == 0 && !p.atName() {
		return nil, ErrNotFBX
	}
	var err error
	file.Children, err = p.list(0)
	if err != nil {
		return nil, err
	}
	if given := file.Child("FBXHeaderExtension").Child("FBXVersion").Value(0); given.IsNumber() {
		file.Version = int(given.Int())
	}
	switch {
	case file.Version == 0:
		return nil, ErrNotFBX
	case file.Version < OldestVersion:
		return nil, VersionError(file.Version)
	}
	return file, nil
}

func (p *textParser) fault(format string, args ...any) error {
	line := 1 + bytes.Count(p.data[:p.at], []byte("\n"))
	return fmt.Errorf("in line %d, %s", line, fmt.Sprintf(format, args...))
}

// endOfText is what peek returns when nothing is left.
const endOfText = -1

// peek passes over spaces and comments, and returns the byte that follows them.
func (p *textParser) peek() int {
	for ; p.at < len(p.data); p.at++ {
		switch next := p.data[p.at]; {
		case next == ';':
			for p.at+1 < len(p.data) && p.data[p.at+1] != '\n' && p.data[p.at+1] != '\r' {
				p.at++
			}
		case next > ' ':
			return int(next)
		}
	}
	return endOfText
}

// accept passes over a sign if that comes next.
func (p *textParser) accept(sign int) bool {
	if p.peek() != sign {
		return false
	}
	p.at++
	return true
}

var endsWord = [256]bool{',': true, ':': true, ';': true, '{': true, '}': true, '"': true}

// word reads a name, a number or a bare letter. It is empty if a sign comes next.
func (p *textParser) word() []byte {
	p.peek()
	rest := p.data[p.at:]
	length := 0
	for length < len(rest) && rest[length] > ' ' && !endsWord[rest[length]] {
		length++
	}
	p.at += length
	return rest[:length]
}

// atName reports whether a record starts next.
func (p *textParser) atName() bool {
	p.peek()
	start := p.at
	isName := len(p.word()) > 0 && p.accept(':')
	p.at = start
	return isName
}

// list reads records up to a closing brace or, at the top, up to the end of the file.
func (p *textParser) list(depth int) ([]Record, error) {
	if err := checkDepth(depth); err != nil {
		return nil, err
	}
	height := len(p.records)
	for {
		switch {
		case depth > 0 && p.accept('}'), depth == 0 && p.peek() == endOfText:
			return take(&p.records, height), nil
		case p.peek() == endOfText:
			return nil, p.fault("the file is cut short")
		}
		if err := p.record(depth); err != nil {
			return nil, err
		}
	}
}

func (p *textParser) record(depth int) error {
	name := p.word()
	if len(name) == 0 || !p.accept(':') {
		return p.fault("a name and a colon must come next")
	}
	record := Record{Name: p.name(name)}
	// An embedded file has a comma before its first value.
	p.accept(',')
	for p.atValue() {
		value, err := p.value()
		if err != nil {
			return err
		}
		if err := p.addValue(value); err != nil {
			return err
		}
		if !p.accept(',') {
			break
		}
	}
	record.Values = take(&p.values, 0)
	if p.accept('{') {
		var err error
		record.Children, err = p.list(depth + 1)
		if err != nil {
			return err
		}
	}
	return p.addRecord(record)
}

func (p *textParser) atValue() bool {
	next := p.peek()
	if next == '"' || isNumeric(next) {
		return true
	}
	return next != endOfText && !endsWord[next] && !p.atName()
}

func isNumeric(first int) bool { return '0' <= first && first <= '9' || first == '-' || first == '.' }

func (p *textParser) value() (Value, error) {
	switch {
	case p.accept('*'):
		return p.array()
	case p.accept('"'):
		text, _, closed := bytes.Cut(p.data[p.at:], []byte(`"`))
		if !closed {
			return Value{}, p.fault("the file is cut short inside a string")
		}
		p.at += len(text) + 1
		return Value{kind: quoted, data: text}, nil
	}
	word := p.word()
	if isNumeric(int(word[0])) {
		if number, ok := parseNumber(word); ok {
			return number, nil
		}
	}
	if len(word) == 1 {
		// The binary form has such a letter as a number of one byte.
		return integerValue(int64(word[0])), nil
	}
	return Value{kind: raw, data: word}, nil
}

// array passes over `3 { a: 1,2,3 }`. Its commas tell its length, since the count that it claims may be false.
func (p *textParser) array() (Value, error) {
	claimed, _ := parseInteger(p.word())
	if !p.accept('{') {
		return Value{}, p.fault("an array must have a brace after its count")
	}
	if p.atName() {
		p.word()
		p.accept(':')
	}
	value := Value{kind: array}
	if p.accept('}') {
		return value, nil
	}
	start := p.at
	body, _, closed := bytes.Cut(p.data[start:], []byte("}"))
	if !closed {
		return Value{}, p.fault("the file is cut short inside an array")
	}
	value.data = body
	value.bits = uint64(bytes.Count(body, []byte(",")) + 1)
	if hasDecimalCommas(value, claimed) {
		return Value{}, p.fault("an array has more than its %d numbers, and no decimal point; "+
			"if they have decimal commas, export the file as binary", claimed)
	}
	p.at += len(body) + 1
	return value, nil
}

// hasDecimalCommas notices an exporter that printed its fractions as its user's locale does. Each then reads as two
// whole numbers, and nothing tells which belong together.
func hasDecimalCommas(list Value, claimed int64) bool {
	if claimed <= 0 || list.bits <= uint64(claimed) || bytes.Contains(list.data, []byte(".")) {
		return false
	}
	// The commas too many may be in a comment, or after the last number. Any other fault is reported when it is read.
	numbers, _ := fromText[int32](list)
	return int64(len(numbers)) > claimed
}

// parseNumber also takes the ways in which C libraries print infinity and NaN, such as -1.#IND, and gives NaN for them.
func parseNumber(word []byte) (Value, bool) {
	if whole, ok := parseInteger(word); ok {
		return integerValue(whole), true
	}
	if number, err := strconv.ParseFloat(string(word), 64); err == nil || math.IsInf(number, 0) {
		return fractionValue(number), true
	}
	isNaN := bytes.Contains(word, []byte(".#")) || bytes.Contains(bytes.ToLower(word), []byte("nan"))
	return fractionValue(math.NaN()), isNaN
}

// parseInteger wraps around as the binary form does, since some exporters print ids without a sign.
// Unlike strconv, it spends nothing on an error for each fraction.
func parseInteger(word []byte) (int64, bool) {
	digits, negative := bytes.CutPrefix(word, []byte("-"))
	const mostDigits = len("18446744073709551615")
	if len(digits) == 0 || len(digits) > mostDigits {
		return 0, false
	}
	var whole int64
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return 0, false
		}
		whole = 10*whole + int64(digit-'0')
	}
	if negative {
		whole = -whole
	}
	return whole, true
}
