package fbx

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// A Number is a type that an array can be read as, whichever the file has.
type Number interface {
	int32 | int64 | float32 | float64
}

// Len returns at least as many as Numbers would, and is cheap.
func (r *Record) Len() int {
	if first := r.Value(0); first.kind == array {
		return int(first.bits)
	}
	if r == nil {
		return 0
	}
	return len(r.Values)
}

// Numbers returns a new list of those in a record: its array, or else its plain values. They need not be finite.
func Numbers[T Number](r *Record) ([]T, error) {
	if r.Len() == 0 {
		return nil, nil
	}
	var numbers []T
	var err error
	switch first := r.Values[0]; {
	case first.kind != array:
		for _, value := range r.Values {
			numbers = append(numbers, convert[T](value))
		}
	case first.element == 0:
		numbers, err = fromText[T](first)
	default:
		numbers, err = fromBinary[T](first)
	}
	if err != nil {
		return nil, fmt.Errorf("the array %s is damaged: %w", r.Name, err)
	}
	return numbers, nil
}

func convert[T Number](value Value) T {
	if isWhole := T(1)/2 == 0; isWhole {
		return T(value.Int())
	}
	return T(value.Float())
}

func fromText[T Number](value Value) ([]T, error) {
	numbers := make([]T, 0, value.bits)
	p := &textParser{data: value.data}
	for p.peek() != endOfText {
		word := p.word()
		number, ok := parseNumber(word)
		if !ok {
			return nil, fmt.Errorf("%.20q is not a number", word)
		}
		numbers = append(numbers, convert[T](number))
		if !p.accept(',') && p.peek() != endOfText {
			return nil, fmt.Errorf("no comma follows %.20q", word)
		}
	}
	return numbers, nil
}

func elementSize(element byte) int {
	switch element {
	case 'i', 'f':
		return 4
	case 'l', 'd':
		return 8
	}
	return 1
}

func fromBinary[T Number](value Value) ([]T, error) {
	size := elementSize(value.element)
	data := value.data
	if value.deflated {
		reused := inflaters.Get().(*inflater)
		defer inflaters.Put(reused)
		var err error
		data, err = reused.inflate(data, size*int(value.bits))
		if err != nil {
			return nil, err
		}
	}
	if value.bigEndian {
		data = slices.Clone(data)
		for number := range slices.Chunk(data, size) {
			slices.Reverse(number)
		}
	}
	numbers := make([]T, value.bits)
	decode(numbers, data, value.element)
	return numbers, nil
}

// decode has a loop for each type, because it is where most of a file's bytes pass.
func decode[T Number](numbers []T, data []byte, element byte) {
	order := binary.LittleEndian
	switch element {
	case 'i':
		for i := range numbers {
			numbers[i] = T(int32(order.Uint32(data[4*i:])))
		}
	case 'l':
		for i := range numbers {
			numbers[i] = T(int64(order.Uint64(data[8*i:])))
		}
	case 'f':
		for i := range numbers {
			numbers[i] = fromFloat[T](float64(math.Float32frombits(order.Uint32(data[4*i:]))))
		}
	case 'd':
		for i := range numbers {
			numbers[i] = fromFloat[T](math.Float64frombits(order.Uint64(data[8*i:])))
		}
	default:
		for i := range numbers {
			numbers[i] = T(data[i])
		}
	}
}

func fromFloat[T Number](number float64) T {
	if isWhole := T(1)/2 == 0; isWhole {
		return T(truncate(number))
	}
	return T(number)
}

// An inflater is used again and again, because a clip has thousands of short arrays, and a new one costs more than
// inflating such an array.
type inflater struct {
	input  bytes.Reader
	stream io.Reader
	output []byte
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// inflate returns bytes that last until its next call.
func (f *inflater) inflate(data []byte, size int) ([]byte, error) {
	f.input.Reset(data)
	defer f.input.Reset(nil)
	if err := f.restart(); err != nil {
		return nil, err
	}
	f.output = slices.Grow(f.output[:0], size+1)[:size+1]
	if _, err := io.ReadFull(f.stream, f.output[:size]); err != nil {
		return nil, err
	}
	// Reading on to the end tests the checksum.
	if _, err := f.stream.Read(f.output[size:]); err != nil && err != io.EOF {
		return nil, err
	}
	return f.output[:size], nil
}

func (f *inflater) restart() error {
	if f.stream != nil {
		return f.stream.(zlib.Resetter).Reset(&f.input, nil)
	}
	stream, err := zlib.NewReader(&f.input)
	if err == nil {
		f.stream = stream
	}
	return err
}
