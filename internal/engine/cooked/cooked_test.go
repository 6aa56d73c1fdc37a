package cooked_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/engine/cooked"
)

func TestFolder(t *testing.T) {
	// A change here moves every shipped file, and must be made in Starlark too.
	if got := cooked.Folder("assets/textures/crate.png.meta.json"); got != "crate-9359f2c9e66a6f81" {
		t.Errorf("got %s", got)
	}
	safe := regexp.MustCompile(`^([a-z0-9]+-)*[0-9a-f]{16}$`)
	for _, path := range []string{
		"", ".pack.json", "a/É %#?.meta.json", "木箱.pack.json", "--A--", strings.Repeat("long", 99),
	} {
		if folder := cooked.Folder(path); !safe.MatchString(folder) || len(folder) > 49 {
			t.Errorf("%q is not safe in a URL", folder)
		}
	}
}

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
