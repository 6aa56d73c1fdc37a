package transit_test

import (
	"reflect"
	"testing"

	"github.com/packcook/packcook/internal/format/transit"
	"github.com/packcook/packcook/pack/authored"
)

func TestTypedArraysTravelBesideTheJSON(t *testing.T) {
	points := authored.Typed(authored.Float32, []float32{1, 2})
	indices := authored.Typed(authored.Uint16, []uint16{3})
	value := authored.NewObject("points", points, "parts", []any{"a", authored.NewObject("indices", indices)})
	original := authored.Clone(value)

	m := transit.Encode(value)
	const want = `{"points":{"$binary":0,"class":"Float32Array"},` +
		`"parts":["a",{"indices":{"$binary":1,"class":"Uint16Array"}}]}`
	if string(m.JSON) != want {
		t.Errorf("got %s, want %s", m.JSON, want)
	}
	if !reflect.DeepEqual(value, original) {
		t.Errorf("encoding changed the value to %s", authored.JSON(value))
	}
	if decoded, err := m.Decode(); err != nil || !reflect.DeepEqual(decoded, original) {
		t.Errorf("decoded %s, %v", authored.JSON(decoded), err)
	}
}
