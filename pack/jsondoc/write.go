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
	members := v.doc.added[v.at]
	if members != "" {
		members += ","
	}
	v.doc.added[v.at] = members + Quote(name) + ":" + text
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
	opening := raw[0]
	if opening != '{' && opening != '[' {
		return append(dst, raw...)
	}
	dst = append(dst, opening)
	start := len(dst)
	dst = append(dst, d.added[at]...)
	for child := at + 1; child < d.nodes[at].next; child = d.nodes[child].next {
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if opening == '{' {
			dst = append(dst, d.raw(child)...)
			dst = append(dst, ':')
			child++ // The value follows its name.
		}
		dst = d.append(dst, child)
	}
	return append(dst, raw[len(raw)-1])
}

// Quote returns text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func Quote(text string) string {
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, 64), text) // The error only tells of those bytes.
	return string(quoted)
}
