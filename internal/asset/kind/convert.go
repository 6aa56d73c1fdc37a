package kind

import (
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A conversion maps one authored value to another. It returns a value that it has no use for as it is.
type conversion = func(any) any

// convert replaces a member, if the object has it.
func convert(object *authored.Object, name string, with conversion) {
	if object.Has(name) {
		object.Set(name, with(object.Get(name)))
	}
}

// each returns a conversion that replaces the items of a list, in place.
func each(with conversion) conversion {
	return func(value any) any {
		list := authored.As[[]any](value)
		for i, item := range list {
			list[i] = with(item)
		}
		return value
	}
}

// asObject returns nil, which reads as an empty object, for any other value.
func asObject(value any) *authored.Object { return authored.As[*authored.Object](value) }

// refAt returns the GUID that a value stands for, if it is a position in refs.
func refAt(refs []pack.Ref, value any) (pack.GUID, bool) {
	index, isNumber := value.(float64)
	if !isNumber || !(0 <= index && index < float64(len(refs))) {
		return pack.GUID{}, false
	}
	return refs[int(index)].GUID, true
}

// guidsAt returns a conversion that turns a ref index, or a list of them, into GUID text.
func guidsAt(refs []pack.Ref) conversion {
	one := func(value any) any {
		if guid, ok := refAt(refs, value); ok {
			return guid.String()
		}
		return value
	}
	return func(value any) any {
		if _, isList := value.([]any); isList {
			return each(one)(value)
		}
		return one(value)
	}
}

// floats turns a list of numbers into a Float32Array.
func floats(value any) any {
	if numbers := authored.Numbers[float32](value); numbers != nil {
		return authored.Typed(authored.Float32, numbers)
	}
	return value
}

// byteArray returns data as a Uint8Array.
func byteArray(data []byte) authored.Binary {
	return authored.Binary{Class: authored.Uint8, Data: data}
}
