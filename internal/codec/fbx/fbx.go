// Package fbx reads the container of an FBX file: a tree of named records, each with a list of values.
//
// The binary form and the text form give the same tree. The package knows nothing of what the records mean.
//
// Parse reads only the structure. An array stays as the file has it, compressed or as text, until Numbers asks for it.
// The tree shares the file's memory and never changes, so it is safe for concurrent use.
package fbx

import (
	"bytes"
	"errors"
	"fmt"
)

// The limits of a file.
const (
	// MaxDepth is how deep records may nest. Exporters use about five levels.
	MaxDepth = 64
	// MaxItems is the most records and values in all. An array counts as one value.
	MaxItems = 1 << 25
	// MaxNumbers is the most numbers in all the arrays.
	MaxNumbers = 1 << 29
)

// OldestVersion is that of FBX 2011. Older files describe their scenes in another way.
const OldestVersion = 7000

// Each error of Parse is one of these, a VersionError, or else tells of a damaged file.
var (
	ErrNotFBX   = errors.New("it is not an FBX file")
	ErrTooLarge = errors.New("it is too large")
)

// A VersionError is the version of a file that is older than OldestVersion.
type VersionError int

func (v VersionError) Error() string {
	return fmt.Sprintf("it is FBX %d.%d", int(v)/1000, int(v)%1000/100)
}

// A File is the top of the tree.
type File struct {
	Record
	// Version is 7400 for FBX 7.4.
	Version int
	IsText  bool
}

// A Record is a name, values, and the records inside it. The methods of a nil Record act as if it were empty.
type Record struct {
	Name     string
	Values   []Value
	Children []Record
}

// Parse reads a file in either form. The caller must not change data afterwards.
func Parse(data []byte) (*File, error) {
	if bytes.HasPrefix(data, []byte(binaryMagic)) {
		return parseBinary(data)
	}
	return parseText(data)
}

// Child returns the first record of a name inside this one, or nil.
func (r *Record) Child(name string) *Record {
	children := r.All()
	for i := range children {
		if children[i].Name == name {
			return &children[i]
		}
	}
	return nil
}

// All returns the records inside this one.
func (r *Record) All() []Record {
	if r == nil {
		return nil
	}
	return r.Children
}

// Value returns one of the record's values, or the zero Value if it has too few.
func (r *Record) Value(index int) Value {
	if r == nil || index >= len(r.Values) {
		return Value{}
	}
	return r.Values[index]
}

// A builder collects the tree for either parser, and keeps it within the limits.
//
// The parts of the records that are still open lie on two stacks. A finished list is copied off its stack, so it takes
// no more memory than it needs.
type builder struct {
	values  []Value
	records []Record
	// names has one copy of each name. A file has thousands of records, and about a hundred names.
	names          map[string]string
	items, numbers int
}

func (b *builder) name(written []byte) string {
	name, known := b.names[string(written)]
	if !known {
		name = string(written)
		b.names[name] = name
	}
	return name
}

func (b *builder) count() error {
	b.items++
	if b.items > MaxItems {
		return fmt.Errorf("%w: it has more than %d records and values", ErrTooLarge, MaxItems)
	}
	return nil
}

func (b *builder) addValue(value Value) error {
	if value.kind == array {
		b.numbers += int(value.bits)
		if b.numbers > MaxNumbers {
			return fmt.Errorf("%w: its arrays have more than %d numbers", ErrTooLarge, MaxNumbers)
		}
	}
	b.values = append(b.values, value)
	return b.count()
}

func (b *builder) addRecord(record Record) error {
	b.records = append(b.records, record)
	return b.count()
}

// take removes the items of a stack from a height on, and returns a copy of them.
func take[T any](stack *[]T, height int) []T {
	taken := append([]T(nil), (*stack)[height:]...)
	*stack = (*stack)[:height]
	return taken
}

func checkDepth(depth int) error {
	if depth > MaxDepth {
		return fmt.Errorf("%w: its records nest more than %d deep", ErrTooLarge, MaxDepth)
	}
	return nil
}
