package font

import (
	"bytes"
	"reflect"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// eachLeaf visits every number and map within a value.
func eachLeaf(name string, v reflect.Value, visit func(name string, leaf reflect.Value)) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			eachLeaf(name+"."+field.Name, value, visit)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		eachLeaf(name+"[0]", v.Index(0), visit)
	default:
		visit(name, v)
	}
}

func TestEveryFieldOfAPlanIsInItsKey(t *testing.T) {
	var p plan
	eachLeaf("plan", reflect.ValueOf(&p).Elem(), func(name string, leaf reflect.Value) {
		before := Must(p.key())
		if leaf.Kind() == reflect.Map {
			leaf.Set(reflect.ValueOf(map[string]float64{"wght": 1}))
		} else {
			leaf.Set(reflect.ValueOf(1).Convert(leaf.Type()))
		}
		if bytes.Equal(before, Must(p.key())) {
			t.Errorf("%s is not in the key", name)
		}
	})
}
