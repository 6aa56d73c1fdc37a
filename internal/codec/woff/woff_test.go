package woff_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"github.com/packcook/packcook/internal/codec/typeface"
	"github.com/packcook/packcook/internal/codec/woff"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestAWebFontHasTheOutlinesOfItsOriginal(t *testing.T) {
	stem := filepath.Join(Installed(t, "webfonts"), "fonts-font-awesome/fonts/fontawesome-webfont")
	original := Must(typeface.Open(Must(os.ReadFile(stem+".ttf")), 0))
	for _, extension := range []string{".woff", ".woff2"} {
		data := Must(os.ReadFile(stem + extension))
		face := Must(typeface.Open(data, 0))
		for id := range typeface.GlyphID(700) {
			if !reflect.DeepEqual(Must(face.Outline(id)), Must(original.Outline(id))) {
				t.Fatalf("%s: the glyph %d differs", extension, id)
			}
		}
		if _, err := woff.Tables(data[:len(data)/2]); err == nil {
			t.Errorf("half of a %s was read", extension)
		}
	}
}

func words(values ...int16) []byte { return Must(binary.Append(nil, binary.BigEndian, values)) }

// transformedFont has a triangle that starts at x = 5, and a glyph composed of it. Its bearings are left out.
func transformedFont() (directory, tables []byte) {
	streams := [][]byte{
		words(1, -1), {3}, {11, 0x80 | 11, 1}, {5, 10, 20, 0}, words(0, 0, 0x0102),
		append([]byte{0x40, 0, 0, 0}, words(6, 2, 16, 22)...), nil,
	}
	glyphs := words(0, 0, 2, 0)
	for _, stream := range streams {
		glyphs = append(glyphs, words(0, int16(len(stream)))...)
	}
	glyphs = append(glyphs, bytes.Join(streams, nil)...)
	header := append(make([]byte, 34), words(1)...)
	metrics := append([]byte{3}, words(500)...)
	directory = []byte{1, 54, 2, 36, 0x43, 6, 3, 10, 0, byte(len(glyphs)), 11, 0, 0}
	return directory, bytes.Join([][]byte{make([]byte, 54), header, metrics, glyphs}, nil)
}

func version2(count int16, directory, tables []byte) []byte {
	header := append([]byte("wOF2\x00\x01\x00\x00size"), words(count)...)
	file := bytes.NewBuffer(bytes.Join([][]byte{header, make([]byte, 34), directory}, nil))
	stream := brotli.NewWriterLevel(file, 0)
	Must(stream.Write(tables))
	Check(stream.Close())
	return file.Bytes()
}

func TestTransformedTablesAreRestored(t *testing.T) {
	directory, stored := transformedFont()
	tables := Must(woff.Tables(version2(5, directory, stored)))
	triangle := bytes.Join([][]byte{words(1, 5, 0, 15, 20, 2, 0), {1, 0, 1}, words(5, 10, 0, 0, 0, 20)}, nil)
	for tag, want := range map[string][]byte{
		"glyf": append(triangle, words(-1, 6, 2, 16, 22, 0, 0, 0x0102)...),
		"loca": words(0, 0, 0, 29, 0, 45),
		"hmtx": words(500, 5, 6),
	} {
		if !bytes.Equal(tables[tag], want) {
			t.Errorf("%s is %v, want %v", tag, tables[tag], want)
		}
	}
}

func TestAFontPastTheLimitIsRefusedUnread(t *testing.T) {
	_, err := woff.Tables(version2(1, []byte{0, 0x82, 0x80, 0x80, 0x80, 0}, nil))
	if err == nil || !strings.Contains(err.Error(), "256 MiB") {
		t.Error(err)
	}
}

// The tables are changed before they are compressed, or few changes would get past Brotli.
func FuzzTables(f *testing.F) {
	directory, stored := transformedFont()
	f.Add(directory, stored)
	f.Fuzz(func(t *testing.T, directory, stored []byte) {
		for _, data := range [][]byte{version2(5, directory, stored), append([]byte("wOFF"), stored...)} {
			if tables, err := woff.Tables(data); err == nil && tables == nil {
				t.Error("neither tables nor an error")
			}
		}
	})
}
