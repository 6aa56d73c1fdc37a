package fbx_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/codec/fbx"
	"github.com/packcook/packcook/internal/testkit/fbxfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func sample() *fbxfile.Record {
	root := new(fbxfile.Record)
	model := root.Add("Objects").Add("Model", -1<<62-1, fbxfile.Name{Class: "Model", Name: `a::"b"`}, 0.25)
	model.Add("Pre-Extrapolation", byte('C'))
	model.Add("Empty")
	model.Add("Doubles", []float64{1.5, -2, 1e-9})
	model.Add("Floats", []float32{0.5})
	model.Add("Ints", []int32{-3, 4})
	model.Add("Longs", []int64{1<<53 + 1})
	model.Add("None", []int32{})
	model.Add("Content", []byte{0, 1, 254, 255})
	return root
}

func forms() map[string]string {
	root := sample()
	text := root.Text()
	return map[string]string{
		"text":       text,
		"Windows":    "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"old Mac":    strings.ReplaceAll(text, "\n", "\r"),
		"comments":   strings.ReplaceAll(text, "\n", " ; a comment, with: signs\n"),
		"wrapped":    strings.ReplaceAll(text, ",-2,", "\n,-2,\n"),
		"narrow":     root.Binary(fbxfile.Layout{Version: 7400}),
		"wide":       root.Binary(fbxfile.Layout{Version: 7700, Deflate: true}),
		"big-endian": root.Binary(fbxfile.Layout{Version: 7500, Deflate: true, BigEndian: true}),
	}
}

func TestEveryFormGivesOneTree(t *testing.T) {
	for name, data := range forms() {
		model := Must(fbx.Parse([]byte(data))).Child("Objects").Child("Model")
		got := fmt.Sprintln(model.Value(0).Int(), model.Value(1).ObjectName(), model.Value(2).Float(), len(model.All()),
			model.Child("Pre-Extrapolation").Value(0).Int(),
			Must(fbx.Numbers[float64](model.Child("Doubles"))), Must(fbx.Numbers[int32](model.Child("Doubles"))),
			Must(fbx.Numbers[float32](model.Child("Floats"))), Must(fbx.Numbers[int32](model.Child("Ints"))),
			Must(fbx.Numbers[int64](model.Child("Longs"))), Must(fbx.Numbers[int32](model.Child("None"))),
			Must(fbx.Numbers[int32](model.Child("Absent"))), hex.EncodeToString(Must(model.Child("Content").Blob())))
		const want = `-4611686018427387905 a::"b" 0.25 8 67 [1.5 -2 1e-09] [1 -2 0] [0.5] [-3 4] [9007199254740993] [] [] ` +
			"0001feff\n"
		if got != want {
			t.Errorf("%s gave %s", name, got)
		}
	}
}

func TestNaNIsReadAsEachLibraryPrintsIt(t *testing.T) {
	file := Must(fbx.Parse([]byte("; FBX 7.4.0\nN: *4 { a: -1.#IND,1.#QNAN,-nan(ind),nan }")))
	for i, number := range Must(fbx.Numbers[float64](file.Child("N"))) {
		if !math.IsNaN(number) {
			t.Errorf("number %d is %v", i, number)
		}
	}
}

func TestAFileThatIsCutShortIsRefused(t *testing.T) {
	for _, name := range []string{"narrow", "wide", "text"} {
		data := strings.TrimSuffix(forms()[name], "\n")
		for length := strings.Index(data, "Model"); length < len(data); length++ {
			if _, err := fbx.Parse([]byte(data[:length])); err == nil {
				t.Fatalf("%d of the %d bytes of %s were taken for a file", length, len(data), name)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	deep := new(fbxfile.Record)
	for record, depth := deep, 0; depth < fbx.MaxDepth+2; depth++ {
		record = record.Add("A")
	}
	for data, want := range map[string]error{
		"":                                  fbx.ErrNotFBX,
		"<!doctype html>":                   fbx.ErrNotFBX,
		"title: notes":                      fbx.ErrNotFBX,
		"; FBX 6.1.0 project file\nAny { ]": fbx.VersionError(6100),
		sample().Binary(fbxfile.Layout{Version: 6100}): fbx.VersionError(6100),
		deep.Text(): fbx.ErrTooLarge,
		deep.Binary(fbxfile.Layout{Version: 7400}): fbx.ErrTooLarge,
	} {
		if _, err := fbx.Parse([]byte(data)); !errors.Is(err, want) {
			t.Errorf("%.40q gave %v, want %v", data, err, want)
		}
	}
}

func TestADamagedArrayIsNoticed(t *testing.T) {
	root := new(fbxfile.Record)
	root.Add("N", []int32{1, 2, 3})
	data := root.Binary(fbxfile.Layout{Version: 7400, Deflate: true})
	if _, err := fbx.Parse([]byte(strings.Replace(data, "Ni\x03\x00\x00\x00", "Ni\x03\x00\x00\x01", 1))); err == nil {
		t.Error("a count that the data cannot hold was accepted")
	}
	const emptyRecord = 13
	wrongSum := []byte(data)
	wrongSum[len(data)-emptyRecord-1]++
	for _, damaged := range []string{string(wrongSum), strings.Replace(root.Text(), "1,2", "1,x", 1)} {
		if numbers, err := fbx.Numbers[int32](Must(fbx.Parse([]byte(damaged))).Child("N")); err == nil {
			t.Errorf("%q gave %v", damaged, numbers)
		}
	}
}

func TestDecimalCommasAreRefused(t *testing.T) {
	for array, refused := range map[string]bool{
		"*3 { a: 0,5,1,-2,25 }":   true,
		"*3 { a: 0.5,1,-2.25 }":   false,
		"*3 { a: 0,1,2,\n }":      false,
		"*2 { a: 0.5,1,-2.25,4 }": false,
		"*0 { a: 0,1,2 }":         false,
	} {
		_, err := fbx.Parse([]byte("; FBX 7.4.0 project file\nVertices: " + array))
		named := err != nil && strings.Contains(err.Error(), "decimal commas")
		if named != refused || !refused && err != nil {
			t.Errorf("%q gave %v", array, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, data := range forms() {
		f.Add([]byte(data))
	}
	var walk func(t *testing.T, record *fbx.Record)
	walk = func(t *testing.T, record *fbx.Record) {
		if numbers, _ := fbx.Numbers[float32](record); len(numbers) > record.Len() {
			t.Fatalf("%d numbers, where Len is %d", len(numbers), record.Len())
		}
		_, _ = record.Blob()
		for i := range record.Children {
			walk(t, &record.Children[i])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := fbx.Parse(data); err == nil {
			walk(t, &file.Record)
		}
	})
}
