package fbx

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math"
	"strings"
)

type kind uint8

const (
	absent kind = iota
	integer
	fraction
	// raw is a string or a blob of the binary form, and quoted is one of the text form.
	raw
	quoted
	array
)

// A Value is a number, a string, a blob or an array. Asking it for what it is not gives the zero of that type.
type Value struct {
	kind kind
	// element is the binary form's letter for the type of an array's numbers. It is 0 for an array of text.
	element             byte
	deflated, bigEndian bool
	// bits are those of a number, or the length of an array.
	bits uint64
	data []byte
}

func integerValue(number int64) Value { return Value{kind: integer, bits: uint64(number)} }

func fractionValue(number float64) Value {
	return Value{kind: fraction, bits: math.Float64bits(number)}
}

// IsNumber reports whether the value is one number.
func (v Value) IsNumber() bool { return v.kind == integer || v.kind == fraction }

// Int returns a number without its fraction.
func (v Value) Int() int64 {
	if v.kind == integer {
		return int64(v.bits)
	}
	return truncate(v.Float())
}

// truncate gives 0 for a number that is out of range, where a plain conversion differs between processors.
func truncate(number float64) int64 {
	if math.Abs(number) < 1<<63 {
		return int64(number)
	}
	return 0
}

// Float returns a number, which need not be finite.
func (v Value) Float() float64 {
	switch v.kind {
	case integer:
		return float64(int64(v.bits))
	case fraction:
		return math.Float64frombits(v.bits)
	}
	return 0
}

var entities = strings.NewReplacer("&quot;", `"`, "&cr;", "\r", "&lf;", "\n")

// Text returns a copy of a string. Its bytes need not be UTF-8.
func (v Value) Text() string {
	switch {
	case v.kind == quoted && bytes.IndexByte(v.data, '&') >= 0:
		return entities.Replace(string(v.data))
	case v.kind == quoted, v.kind == raw:
		return string(v.data)
	}
	return ""
}

// Is reports whether the value is a string that is written just so. It copies nothing.
func (v Value) Is(text string) bool { return string(v.data) == text }

// ObjectName returns the name of an object without its class, which each form joins to it in a way of its own.
func (v Value) ObjectName() string {
	text := v.Text()
	if name, _, joined := strings.Cut(text, "\x00\x01"); joined {
		return name
	}
	if _, name, joined := strings.Cut(text, "::"); joined {
		return name
	}
	return text
}

// HasBlob reports whether Blob would give any bytes.
func (r *Record) HasBlob() bool { return len(r.Value(0).data) > 0 }

// Blob returns the file that a record embeds. The text form has it in Base64, in one or more strings.
func (r *Record) Blob() ([]byte, error) {
	if first := r.Value(0); first.kind != quoted {
		return first.data, nil
	}
	var blob []byte
	for _, part := range r.Values {
		var err error
		blob, err = base64.RawStdEncoding.AppendDecode(blob, bytes.TrimRight(part.data, "="))
		if err != nil {
			return nil, fmt.Errorf("%s is not Base64: %w", r.Name, err)
		}
	}
	return blob, nil
}
