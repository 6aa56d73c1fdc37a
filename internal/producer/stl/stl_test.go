package stl

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

var triangle = [9]float32{0, 0, 0, 1.5, 0, 0, 0, -2, 0}

const text = "solid a vertex\n facet normal 0 0 0\n outer loop\n" +
	"vertex 0 0 0\nvertex 1.5e+00 0 0\nvertex 0 -2 0\nendloop\nendfacet\nendsolid a vertex\n"

func binaryFile(header string, count uint32, colors ...uint16) string {
	data := make([]byte, headerBytes)
	copy(data, header)
	data = binary.LittleEndian.AppendUint32(data, count)
	for _, color := range colors {
		data = Must(binary.Append(append(data, make([]byte, cornersAt)...), binary.LittleEndian, triangle))
		data = binary.LittleEndian.AppendUint16(data, color)
	}
	return string(data)
}

func load(content string) (*model.Geometry, error) {
	parsed, err := Producer{}.Open("m.stl", []byte(content), nil)
	if err != nil {
		return nil, err
	}
	return parsed.Meshes[0].Primitives[0].Load(model.Selection{Colors: true}, nil)
}

func TestEveryFormGivesTheSameFacets(t *testing.T) {
	for name, content := range map[string]string{
		"two solids":           text + text,
		"capitals":             "\n " + strings.ToUpper(text+text),
		"binary":               binaryFile("", 2, 0, 0),
		"binary named solid":   binaryFile("solid a", 2, 0, 0) + "\r\n",
		"binary with no count": binaryFile("", 0, 0, 0),
	} {
		loaded := Must(load(content))
		got := geometry.Gather(loaded.Positions, 3, loaded.Indices)
		if !slices.Equal(got, slices.Repeat(triangle[:], 2)) || loaded.Colors != nil {
			t.Errorf("%s gave %+v", name, loaded)
		}
	}
}

func TestFacetsHaveTheirOwnColorOrTheSolids(t *testing.T) {
	colors := Must(load(binaryFile("COLOR=\x00\x80\xff\xff", 2, 31, 1<<15))).Colors
	if got := slices.Concat(colors[:4], colors[12:16]); !Near(got, []float32{1, 0, 0, 1, 0, 0.21586, 1, 1}, 1e-4) {
		t.Errorf("got %v", got)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"<html>":                                 `line 1 has "<html>"`,
		"solid a\nendsolid":                      "no facets",
		strings.Split(text, "endsolid")[0]:       "the end of the file",
		strings.Replace(text, "-2", "inf", 1):    `line 6 has "inf"`,
		strings.Replace(text, "\nvertex", "", 1): "a facet of 2 vertices",
		binaryFile("", 1<<30, 0):                 "the 1073741824 that its header counts",
		"\x00":                                   "at least 84",
	} {
		if _, err := load(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(text)
	f.Add(binaryFile("COLOR=abcd", 2, 31, 1<<15))
	f.Fuzz(func(t *testing.T, content string) {
		if loaded, err := load(content); err == nil && (loaded.Count%3 != 0 || len(loaded.Indices) != loaded.Count) {
			t.Fatalf("got %+v", loaded)
		}
	})
}
