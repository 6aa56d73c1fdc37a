package catalog

import "io"

// WriteIndex writes pack-index.json: a minified array of rows.
func WriteIndex(w io.Writer, entries []Entry) error {
	const chunk = 256 << 10
	text := append(make([]byte, 0, chunk+chunk/8), '[')
	for i := range entries {
		if i > 0 {
			text = append(text, ',')
		}
		if text = entries[i].AppendJSON(text); len(text) >= chunk {
			if _, err := w.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	_, err := w.Write(append(text, ']'))
	return err
}
