package model

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/codec/meshopt"
	"github.com/packcook/packcook/pack"
)

var schemePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:|^[/\\]`)

// lazily returns, for each of count items, a function that loads it once.
func lazily[T any](count int, load func(Int) (T, error)) []func() (T, error) {
	items := make([]func() (T, error), count)
	for i := range items {
		items[i] = sync.OnceValues(func() (T, error) { return load(Int(i)) })
	}
	return items
}

// Ref returns the file that a URI names, relative to the sidecar, or "" for a URI that is not a relative one.
func (m *Model) Ref(uri string) string {
	if uri == "" || schemePattern.MatchString(uri) {
		return ""
	}
	if decoded, err := url.PathUnescape(uri); err == nil { // some exporters leave a percent sign as it is
		uri = decoded
	}
	folder, _ := path.Split(strings.ReplaceAll(m.Name, `\`, "/"))
	if folder == "" && strings.HasPrefix(uri, "@") {
		folder = "./" // a URI knows no aliases
	}
	return folder + uri
}

// Refs returns the files that the model names.
func (m *Model) Refs() (refs []string) {
	add := func(uri string) {
		if ref := m.Ref(uri); ref != "" {
			refs = append(refs, ref)
		}
	}
	for _, buffer := range m.Buffers {
		add(buffer.URI)
	}
	for _, image := range m.Images {
		add(image.URI)
	}
	return refs
}

func (m *Model) fetch(uri, where string) ([]byte, error) {
	if ref := m.Ref(uri); ref != "" {
		data, err := m.read(ref)
		if fault, ok := errors.AsType[*pack.Diagnostic](err); ok {
			return nil, pack.Fault(fault.Code, m.Name+": "+where+": "+strconv.Quote(ref), fault.Expected, fault.Actual, fault.Hint)
		}
		return data, err
	}
	header, content, found := strings.Cut(uri, ",")
	if !found || !strings.HasPrefix(header, "data:") {
		fault := m.Fault(pack.CodePathRefused, where, "a relative URI or a data URI", fmt.Sprintf("%.80q", uri))
		fault.Hint = "put the file beside the model, and export it with relative paths"
		return nil, fault
	}
	content, err := url.PathUnescape(content)
	data := []byte(content)
	if err == nil && strings.HasSuffix(header, ";base64") {
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "="))
	}
	if err != nil {
		return nil, m.Fault(pack.CodeGLTFInvalid, where, "a valid data URI", err.Error())
	}
	return data, nil
}

func (m *Model) loadBuffer(i Int) (data []byte, err error) {
	buffer := &m.Buffers[i]
	if buffer.URI != "" {
		data, err = m.fetch(buffer.URI, fmt.Sprintf("buffers[%d].uri", i))
	} else if i == 0 {
		data = m.chunk
	}
	if err != nil {
		return nil, err
	}
	if len(data) < int(buffer.ByteLength) {
		return nil, m.Fault(pack.CodeGLTFBounds, fmt.Sprintf("buffers[%d].byteLength", i), fmt.Sprintf("%d bytes of data", buffer.ByteLength), fmt.Sprintf("%d in %s", len(data), m.origin(buffer.URI)))
	}
	return data[:buffer.ByteLength], nil
}

func (m *Model) origin(uri string) string {
	if ref := m.Ref(uri); ref != "" {
		return ref
	}
	return "the model itself"
}

func (m *Model) loadView(i Int) ([]byte, error) {
	span, compressed := m.BufferViews[i].Range, m.BufferViews[i].Extensions.Meshopt
	if compressed != nil {
		span = compressed.Range
	}
	data, err := m.buffers[*span.Buffer]()
	if err != nil {
		return nil, err
	}
	where := fmt.Sprintf("bufferViews[%d]", i)
	if end := span.ByteOffset + span.ByteLength; int(end) > len(data) {
		return nil, m.Fault(pack.CodeGLTFBounds, where, fmt.Sprintf("a range within the %d bytes of its buffer", len(data)), fmt.Sprintf("one that ends at %d", end))
	}
	if data = data[span.ByteOffset:][:span.ByteLength]; compressed == nil {
		return data, nil
	}
	if data, err = meshopt.Decode(data, int(compressed.Count), int(span.ByteStride), compressed.Mode, compressed.Filter); err != nil {
		return nil, m.Fault(pack.CodeGLTFInvalid, where+".extensions.EXT_meshopt_compression", "data that decodes", err.Error())
	}
	return data, nil
}

// ImageData returns the bytes of an image's file.
func (m *Model) ImageData(i int) ([]byte, error) {
	if view := m.Images[i].BufferView; view != nil {
		return m.views[*view]()
	}
	return m.fetch(m.Images[i].URI, fmt.Sprintf("images[%d].uri", i))
}
