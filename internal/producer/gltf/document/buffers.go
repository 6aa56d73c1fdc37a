package document

import (
	"cmp"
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
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// notRelative matches a URI with a scheme, and an absolute path.
var notRelative = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:|^[/\\]`)

// lazily returns, for each of count items, a function that loads it once.
func lazily[T any](count int, load func(Int) (T, error)) []func() (T, error) {
	items := make([]func() (T, error), count)
	for i := range items {
		items[i] = sync.OnceValues(func() (T, error) { return load(Int(i)) })
	}
	return items
}

// Ref returns the file that a URI names, relative to the sidecar, or "" for a URI that is not a relative one.
func (f *File) Ref(uri string) string {
	if uri == "" || notRelative.MatchString(uri) {
		return ""
	}
	// Some exporters leave a percent sign as it is.
	if decoded, err := url.PathUnescape(uri); err == nil {
		uri = decoded
	}
	folder, _ := path.Split(strings.ReplaceAll(f.File, `\`, "/"))
	// A ref that starts with @ is an alias, and a URI knows no aliases.
	if folder == "" && strings.HasPrefix(uri, "@") {
		folder = "./"
	}
	return folder + uri
}

// Refs returns the files that the model names.
func (f *File) Refs() []string {
	var refs []string
	add := func(uri string) {
		if ref := f.Ref(uri); ref != "" {
			refs = append(refs, ref)
		}
	}
	for _, buffer := range f.Buffers {
		add(buffer.URI)
	}
	for _, image := range f.Images {
		add(image.URI)
	}
	return refs
}

// ImageData returns the bytes of an image's file.
func (f *File) ImageData(index int) ([]byte, error) {
	if view := f.Images[index].BufferView; view != nil {
		return f.views[*view]()
	}
	return f.fetch(f.Images[index].URI, fmt.Sprintf("images[%d].uri", index))
}

// fetch returns what the URI at a JSON path stands for.
func (f *File) fetch(uri, where string) ([]byte, error) {
	ref := f.Ref(uri)
	if ref == "" {
		return f.decodeDataURI(uri, where)
	}
	data, err := f.read(ref)
	if fault, ok := errors.AsType[*pack.Diagnostic](err); ok {
		subject := f.File + ": " + where + ": " + strconv.Quote(ref)
		return nil, pack.Fault(fault.Code, subject, fault.Expected, fault.Actual, fault.Hint)
	}
	return data, err
}

func (f *File) decodeDataURI(uri, where string) ([]byte, error) {
	header, escaped, found := strings.Cut(uri, ",")
	if !found || !strings.HasPrefix(header, "data:") {
		fault := f.Fault(diag.PathRefused, where, "a relative URI or a data URI", fmt.Sprintf("%.80q", uri))
		fault.Hint = "put the file beside the model, and export it with relative paths"
		return nil, fault
	}
	content, err := url.PathUnescape(escaped)
	if err != nil {
		return nil, f.Fault(diag.GLTFInvalid, where, "a valid data URI", err.Error())
	}
	if !strings.HasSuffix(header, ";base64") {
		return []byte(content), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "="))
	if err != nil {
		return nil, f.Fault(diag.GLTFInvalid, where, "a valid data URI", err.Error())
	}
	return data, nil
}

func (f *File) loadBuffer(index Int) ([]byte, error) {
	buffer := &f.Buffers[index]
	var data []byte
	switch {
	case buffer.URI != "":
		fetched, err := f.fetch(buffer.URI, fmt.Sprintf("buffers[%d].uri", index))
		if err != nil {
			return nil, err
		}
		data = fetched
	case index == 0:
		data = f.binaryChunk
	}
	if len(data) < int(buffer.ByteLength) {
		expected := fmt.Sprintf("%d bytes of data", buffer.ByteLength)
		actual := fmt.Sprintf("%d in %s", len(data), cmp.Or(f.Ref(buffer.URI), "the model itself"))
		return nil, f.Fault(diag.GLTFBounds, fmt.Sprintf("buffers[%d].byteLength", index), expected, actual)
	}
	return data[:buffer.ByteLength], nil
}

func (f *File) loadView(index Int) ([]byte, error) {
	view := &f.BufferViews[index]
	compressed, extension := view.compressed()
	if compressed == nil {
		return f.readRange(view.Range, index)
	}
	stream, err := f.readRange(compressed.Range, index)
	if err != nil {
		return nil, err
	}
	count, stride := int(compressed.Count), int(compressed.ByteStride)
	data, err := meshopt.Decode(stream, count, stride, compressed.Mode, compressed.Filter)
	if err != nil {
		where := fmt.Sprintf("bufferViews[%d].extensions.%s", index, extension)
		return nil, f.Fault(diag.GLTFInvalid, where, "data that decodes", err.Error())
	}
	return data, nil
}

func (f *File) readRange(span Range, view Int) ([]byte, error) {
	data, err := f.buffers[*span.Buffer]()
	if err != nil {
		return nil, err
	}
	end := span.ByteOffset + span.ByteLength
	if int(end) > len(data) {
		expected := fmt.Sprintf("a range within the %d bytes of its buffer", len(data))
		actual := fmt.Sprintf("one that ends at %d", end)
		return nil, f.Fault(diag.GLTFBounds, fmt.Sprintf("bufferViews[%d]", view), expected, actual)
	}
	return data[span.ByteOffset:end], nil
}
