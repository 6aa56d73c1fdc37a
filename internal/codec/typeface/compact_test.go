package typeface

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	ff "github.com/packcook/packcook/internal/testkit/fontfile"
)

// operators are numbered as the specification has them.
var operators = map[string]int{
	"hstem": 1, "vmoveto": 4, "rlineto": 5, "hlineto": 6, "vlineto": 7, "rrcurveto": 8,
	"callsubr": 10, "return": 11, "endchar": 14, "vsindex": 15, "blend": 16, "hintmask": 19,
	"rmoveto": 21, "hmoveto": 22, "rcurveline": 24, "rlinecurve": 25, "vvcurveto": 26, "hhcurveto": 27,
	"callgsubr": 29, "vhcurveto": 30, "hvcurveto": 31, "div": 0xc0c, "random": 0xc17, "hflex": 0xc22,
	"flex": 0xc23, "hflex1": 0xc24, "flex1": 0xc25,
}

// assemble turns the words of a program into its bytes.
func assemble(program string) (code []byte) {
	for word := range strings.FieldsSeq(program) {
		value, _ := strconv.ParseFloat(word, 64)
		switch {
		case operators[word] > 0xff:
			code = append(code, ff.Words(operators[word])...)
		case operators[word] > 0:
			code = append(code, byte(operators[word]))
		case value == float64(int8(value)) && value >= -107 && value <= 107:
			code = append(code, byte(value+139))
		default:
			code = append(append(code, 255), ff.Longs(int(value*65536))...)
		}
	}
	return code
}

func indexOf(items ...[]byte) []byte {
	offsets := []int{1}
	for i, item := range items {
		offsets = append(offsets, offsets[i]+len(item))
	}
	return slices.Concat(ff.Words(len(items)), []byte{2}, ff.Words(offsets...), slices.Concat(items...))
}

// A tail is the part of a table that its top dictionary points to. It starts at a fixed offset.
type tail []byte

const tailStart = 400

// place appends data, and returns its offset as the operand of a dictionary.
func (t *tail) place(data ...[]byte) []byte {
	operand := append([]byte{29}, ff.Longs(tailStart+len(*t))...)
	*t = append(*t, slices.Concat(data...)...)
	return operand
}

func (t tail) after(header ...[]byte) []byte {
	table := make([]byte, tailStart)
	copy(table, slices.Concat(header...))
	return append(table, t...)
}

// A compactTable draws 'A' with a program, and has one local and one global subroutine.
type compactTable struct {
	program, local, global string
	// grouped puts 'A' in the second of two groups, and only that has the local subroutine.
	grouped    bool
	topEntries string
}

func (c compactTable) font() ff.Tables {
	const two = 139 + 2
	var rest tail
	glyphs := rest.place(indexOf(assemble("endchar"), assemble(c.program)))
	private := rest.place([]byte{two, keySubroutines}, indexOf(assemble(c.local)))
	groups := slices.Concat([]byte{two}, private, []byte{keyPrivate})
	if c.grouped {
		list := rest.place(indexOf(nil, groups))
		ranges := rest.place([]byte{3, 0, 2, 0, 0, 0, 0, 1, 1, 0, 2})
		groups = slices.Concat(list, []byte{escape, 36}, ranges, []byte{escape, 37})
	}
	top := slices.Concat([]byte(c.topEntries), glyphs, []byte{keyCharStrings}, groups)
	names, noStrings := indexOf([]byte("Test")), ff.Words(0)
	table := rest.after([]byte{1, 0, 4, 2}, names, indexOf(top), noStrings, indexOf(assemble(c.global)))
	return ff.New(2).With(ff.Tables{"CFF ": table})
}

// variableCompact returns a CFF2 font that draws 'A' with a program. Its one region peaks at the heaviest weight.
func variableCompact(program string) ff.Tables {
	longCount := ff.Words(0) // The count of an index has two more bytes here.
	var rest tail
	glyphs := rest.place(longCount, indexOf(nil, assemble(program)))
	groups := rest.place(longCount, indexOf(nil))
	store := rest.place(ff.Words(len(ff.DeltaStore())), ff.DeltaStore())
	top := slices.Concat(glyphs, []byte{keyCharStrings}, groups, []byte{escape, 36}, store, []byte{keyDeltaStore})
	table := rest.after([]byte{2, 0, 5}, ff.Words(len(top)), top, ff.Longs(0))
	return ff.New(2).With(ff.Tables{"CFF2": table, "fvar": ff.Fvar([]ff.Axis{weight})})
}

func TestCharstrings(t *testing.T) {
	for program, want := range map[string]string{
		"99 1 2 rmoveto 3 4 5 6 rlineto 7 hmoveto 8 vmoveto endchar": "M1 2; 4 6; 9 12; M16 12; M16 20",
		"1 2 3 hlineto 4 5 vlineto":                                  "1 0; 1 2; 4 2; 4 6; 9 6",
		"0.5 0.25 0.5 0.25 rlineto 7 2 div hlineto":                  "0.5 0.25; 1 0.5; 4.5 0.5",
		"1 2 3 4 5 6 7 8 rcurveline":                                 "1 2,4 6,9 12; 16 20",
		"1 2 3 4 5 6 7 8 rlinecurve":                                 "1 2; 4 6,9 12,16 20",
		"9 1 2 3 4 1 2 3 4 hhcurveto":                                "1 9,3 12,7 12; 8 12,10 15,14 15",
		"9 1 2 3 4 vvcurveto":                                        "9 1,11 4,11 8",
		"1 2 3 4 1 2 3 4 9 hvcurveto":                                "1 0,3 3,3 7; 3 8,5 11,9 20",
		"1 2 3 4 vhcurveto":                                          "0 1,2 4,6 4",
		"1 1 1 1 1 1 2 2 2 2 2 2 50 flex":                            "1 1,2 2,3 3; 5 5,7 7,9 9",
		"1 2 3 4 5 6 7 hflex":                                        "1 0,3 3,7 3; 12 3,18 0,25 0",
		"1 2 3 4 5 6 7 8 9 hflex1":                                   "1 2,4 6,9 6; 15 6,22 14,31 0",
		"5 1 5 1 5 1 5 1 5 1 9 flex1":                                "5 1,10 2,15 3; 20 4,25 5,34 0",
		"1 5 1 5 1 5 1 5 1 5 9 flex1":                                "1 5,2 10,3 15; 4 20,5 25,0 34",
		"1 -107 callsubr -107 callgsubr endchar":                     "1 2; 4 2",
		// Nine stems, so the two words after hintmask are its mask.
		"1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 hstem 1 1 hintmask endchar endchar 5 hlineto": "5 0",
	} {
		for _, grouped := range []bool{false, true} {
			table := compactTable{program: program, local: "2 rlineto return", global: "3 hlineto return", grouped: grouped}
			wantOutline(t, program, table.font(), 'A', want)
		}
	}
}

// These are numbers as a dictionary spells them.
const (
	decimalHalf    = "\x1e\xa5\xff"
	decimalQuarter = "\x1e\x25\xc2\xff"
	integerZero    = "\x8b"
)

const slantedMatrix = decimalHalf + integerZero + decimalQuarter + decimalHalf + integerZero + integerZero + "\x0c\x07"

func TestFontMatrixSlants(t *testing.T) {
	wantOutline(t, "an upright line", compactTable{program: "0 10 rlineto", topEntries: slantedMatrix}.font(), 'A', "5 10")
}
