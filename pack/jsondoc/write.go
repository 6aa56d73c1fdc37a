package jsondoc

import "github.com/go-json-experiment/json/jsontext"

// Replace makes AppendTo write the given JSON in place of this value. Reading
// still sees the original.
func (v Value) Replace(text string) {
	if v.doc.replaced == nil {
		v.doc.replaced = map[int32]string{}
	}
	v.doc.replaced[v.at] = text
}

// Add makes AppendTo write one more member, given as JSON, at the start of this object.
func (v Value) Add(name, text string) {
	if v.doc.added == nil {
		v.doc.added = map[int32]string{}
	}
	v.doc.added[v.at] += "," + Quote(name) + ":" + text
}

// AppendTo appends the value as minified JSON; an absent one appends nothing.
func (v Value) AppendTo(dst []byte) []byte {
	if !v.Exists() {
		return dst
	}
	return v.doc.append(dst, v.at)
}

// JSON returns what AppendTo appends.
func (v Value) JSON() string { return string(v.AppendTo(nil)) }

func (d *document) append(dst []byte, at int32) []byte {
	if text, ok := d.replaced[at]; ok {
		return append(dst, text...)
	}
	raw := d.raw(at)
	if raw[0] != '{' && raw[0] != '[' {
		return append(dst, raw...)
	}
	// Every child is written after a comma; the first comma becomes the bracket.
	start := len(dst)
	dst = append(dst, d.added[at]...)
	for child := at + 1; child < d.nodes[at].next; child = d.nodes[child].next {
		dst = append(dst, ',')
		if raw[0] == '{' {
			dst = append(append(dst, d.raw(child)...), ':')
			child++
		}
		dst = d.append(dst, child)
	}
	if len(dst) == start {
		dst = append(dst, ',')
	}
	dst[start] = raw[0]
	return append(dst, raw[len(raw)-1])
}

// AppendQuote appends text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func AppendQuote(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text)
	return dst
}

// AppendMember appends prefix, which is literal JSON such as `,"name":`, and then text as a string.
func AppendMember(dst []byte, prefix, text string) []byte {
	return AppendQuote(append(dst, prefix...), text)
}

// Quote returns text as a JSON string.
func Quote(text string) string { return string(AppendQuote(nil, text)) }

// AppendList appends a JSON array with one item for each of items.
func AppendList[T any](dst []byte, items []T, appendItem func([]byte, *T) []byte) []byte {
	dst = append(dst, '[')
	for i := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, &items[i])
	}
	return append(dst, ']')
}
