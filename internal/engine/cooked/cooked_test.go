package cooked_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/engine/cooked"
)

// fill gives every field a distinct value, so that one left out of the encoding shows.
func fill(v reflect.Value, next *int) {
	*next++
	switch v.Kind() {
	case reflect.String:
		v.SetString(strings.Repeat("x", *next))
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(*next))
	case reflect.Uint8:
		v.SetUint(uint64(*next % 256))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), next)
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, next)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	default:
		for i := range v.Len() {
			fill(v.Index(i), next)
		}
	}
}

func TestManifestEncodingIsComplete(t *testing.T) {
	var written, read cooked.Manifest
	fill(reflect.ValueOf(&written).Elem(), new(int))
	data, _ := written.AppendBinary(nil)
	if err := read.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(read, written) {
		t.Fatalf("%v:\n got %+v\nwant %+v", err, read, written)
	}
	for length := 0; length < len(data); length += 97 {
		if new(cooked.Manifest).UnmarshalBinary(data[:length]) == nil {
			t.Fatalf("the first %d bytes decoded", length)
		}
	}
}
