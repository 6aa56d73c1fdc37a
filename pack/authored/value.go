// Package authored holds an asset as a script or a plugin sees it: a JavaScript
// value with typed arrays and GUIDs, whose objects keep their key order.
//
// A value is nil, a bool, a float64, a string, a []any, an *Object or a Binary. Looking into a value of the wrong type
// finds nothing, so look-ups chain without checks. Values are not safe for concurrent use while anything changes them.
package authored

import (
	"iter"
	"slices"

	"github.com/packcook/packcook/pack"
)

// An Object is members in the order in which they were set. A nil *Object reads as empty.
type Object struct {
	names  []string
	values map[string]any
}

// NewObject takes names and values in turn, and sets them.
func NewObject(pairs ...any) *Object {
	o := &Object{values: make(map[string]any, len(pairs)/2)}
	for pair := range slices.Chunk(pairs, 2) {
		o.Set(pair[0].(string), pair[1])
	}
	return o
}

// Set adds or replaces a member. An int becomes a float64, and a pack.GUID its text.
func (o *Object) Set(name string, value any) {
	if !o.Has(name) {
		o.names = append(o.names, name)
	}
	switch v := value.(type) {
	case int:
		value = float64(v)
	case pack.GUID:
		value = v.String()
	}
	o.values[name] = value
}

// Has reports whether there is a member, even a null one.
func (o *Object) Has(name string) bool {
	if o == nil {
		return false
	}
	_, ok := o.values[name]
	return ok
}

// Get returns a member, or nil.
func (o *Object) Get(name string) any {
	if o == nil {
		return nil
	}
	return o.values[name]
}

// Take removes a member and returns it.
func (o *Object) Take(name string) any {
	if !o.Has(name) {
		return nil
	}
	value := o.values[name]
	delete(o.values, name)
	// The names are copied, because a caller may be ranging over them.
	o.names = slices.DeleteFunc(slices.Clone(o.names), func(other string) bool { return other == name })
	return value
}

// Names returns the members' names. Do not change them.
func (o *Object) Names() []string {
	if o == nil {
		return nil
	}
	return o.names
}

// All yields the members. Setting or taking one meanwhile is safe.
func (o *Object) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, name := range o.Names() {
			if o.Has(name) && !yield(name, o.values[name]) {
				return
			}
		}
	}
}

// As returns value if it is a T, and otherwise the zero T.
func As[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// Object returns a member that is an object, or nil.
func (o *Object) Object(name string) *Object { return As[*Object](o.Get(name)) }

// List returns a member that is an array, or nil.
func (o *Object) List(name string) []any { return As[[]any](o.Get(name)) }

// Text returns a member that is a string, or "".
func (o *Object) Text(name string) string { return As[string](o.Get(name)) }

// Objects yields the items of an array member that are objects.
func (o *Object) Objects(name string) iter.Seq2[int, *Object] {
	return func(yield func(int, *Object) bool) {
		for i, item := range o.List(name) {
			if object, ok := item.(*Object); ok && !yield(i, object) {
				return
			}
		}
	}
}

// Clone copies a value deeply, except for the bytes of a Binary.
func Clone[T any](value T) T {
	switch v := any(value).(type) {
	case *Object:
		if v != nil {
			clone := NewObject()
			for name, member := range v.All() {
				clone.Set(name, Clone(member))
			}
			return any(clone).(T)
		}
	case []any:
		clone := make([]any, len(v))
		for i, item := range v {
			clone[i] = Clone(item)
		}
		return any(clone).(T)
	}
	return value
}

// GUID reads a GUID that is given as text or as 16 bytes.
func GUID(value any) (pack.GUID, bool) {
	if bytes, ok := value.(Binary); ok && bytes.Class == Uint8 && len(bytes.Data) == len(pack.GUID{}) {
		return pack.GUID(bytes.Data), true
	}
	return pack.ParseGUID(As[string](value))
}

// GUIDBytes returns a GUID in the form that the engine's own types give it.
func GUIDBytes(guid pack.GUID) Binary { return Binary{Class: Uint8, Data: guid[:]} }
