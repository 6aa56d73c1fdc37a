package font

import (
	"bytes"
	"reflect"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// eachNumber visits every number within a value, and fails the test on a field that it could not change.
func eachNumber(t *testing.T, name string, v reflect.Value, visit func(name string, number reflect.Value)) {
	switch {
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			eachNumber(t, name+"."+field.Name, value, visit)
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		eachNumber(t, name+"[0]", v.Index(0), visit)
	case v.CanSet() && reflect.TypeFor[int]().ConvertibleTo(v.Type()):
		visit(name, v)
	default:
		t.Errorf("%s cannot be changed", name)
	}
}

func TestEveryFieldOfAPlanIsInItsKey(t *testing.T) {
	var p plan
	eachNumber(t, "plan", reflect.ValueOf(&p).Elem(), func(name string, number reflect.Value) {
		before := Must(p.key())
		number.Set(reflect.ValueOf(1).Convert(number.Type()))
		if bytes.Equal(before, Must(p.key())) {
			t.Errorf("%s is not in the key", name)
		}
	})
}
