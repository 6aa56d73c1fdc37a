package draco

import (
	"encoding/base64"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// torus has a handle, and seams where its texture wraps. It lacks a share of its faces, which leaves holes and islands.
func torus(rings, sides int, lacking float64) DracoMesh {
	random := rand.New(rand.NewPCG(1, 2))
	mesh := DracoMesh{Attributes: []DracoAttribute{
		{Purpose: "POSITION", Type: "Float", Size: 3},
		{Purpose: "NORMAL", Type: "Float", Size: 3},
		{Purpose: "TEX_COORD", Type: "Float", Size: 2},
		{Purpose: "COLOR", Type: "UInt8", Size: 4},
		{Purpose: "GENERIC", Type: "Int16", Size: 1},
	}}
	for ring := range rings + 1 {
		for side := range sides + 1 {
			sinRing, cosRing := math.Sincos(2 * math.Pi * float64(ring%rings) / float64(rings))
			sinSide, cosSide := math.Sincos(2 * math.Pi * float64(side%sides) / float64(sides))
			for i, values := range [][]float64{
				{(3 + cosSide) * cosRing, (3 + cosSide) * sinRing, sinSide},
				{cosSide * cosRing, cosSide * sinRing, sinSide},
				{float64(ring) / float64(rings), float64(side) / float64(sides)},
				{float64(ring), 255, 0, float64(random.IntN(256))},
				{float64(-100 * side)},
			} {
				for _, value := range values {
					mesh.Attributes[i].Values = append(mesh.Attributes[i].Values, float32(value))
				}
			}
			here, there := uint32(ring*(sides+1)+side), uint32((ring+1)*(sides+1)+side)
			for _, face := range [][]uint32{{here, there, here + 1}, {there, there + 1, here + 1}} {
				if ring < rings && side < sides && random.Float64() >= lacking {
					mesh.Indices = append(mesh.Indices, face...)
				}
			}
		}
	}
	return mesh
}

func TestAgainstTheReference(t *testing.T) {
	bare := torus(9, 7, 0.1)
	bare.Attributes = bare.Attributes[:1]
	tangled := torus(5, 5, 0)
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(tangled.Indices), func(i, j int) {
		tangled.Indices[i], tangled.Indices[j] = tangled.Indices[j], tangled.Indices[i]
	})
	var cases []DracoCase
	for _, mesh := range []DracoMesh{torus(8, 6, 0), torus(10, 8, 0.3), bare, tangled} {
		for speed := range 11 {
			cases = append(cases, DracoCase{Mesh: mesh, Speed: speed, Bits: 6 + speed})
		}
		cases = append(cases, DracoCase{Mesh: mesh, Speed: 3}, DracoCase{Mesh: mesh, Bits: 20})
	}
	// The encoder codes by valence only from 1000 faces on, and has wider indices from 256 points on.
	for _, speed := range []int{0, 4, 10} {
		cases = append(cases, DracoCase{Mesh: torus(30, 20, 0.02), Speed: speed, Bits: 12})
	}
	for i, want := range Draco(t, cases...) {
		got, err := Decode(want.Stream)
		if err != nil || !slices.Equal(got.Indices, want.Decoded.Indices) {
			t.Fatalf("case %d, at speed %d, has other faces: %v", i, cases[i].Speed, err)
		}
		for id, wanted := range want.Decoded.Attributes {
			isWanted := func(a Attribute) bool { return a.ID == id && slices.Equal(a.Values, wanted.Values) }
			if !slices.ContainsFunc(got.Attributes, isWanted) {
				t.Errorf("case %d, at speed %d, differs in attribute %d", i, cases[i].Speed, id)
			}
		}
	}
}

// seeds are torus(4, 3, 0.1) at 8 bits, with its first three attributes, as the reference encodes it at some speeds.
var seeds = []string{
	"RFJBQ08CAgEBAAAADhUCFQQCEwYBDgMHb/csLWt8Af8BEf8C10HaBEzWLEQD/wABAAAAAQEAAQAJAwAAAgEBCQMAAQMBAwkCAAICAQEB" +
		"AQaAAlEVoQfXDQOXqQoZBokB/wOVBP9jlQSJAQ0DEZF8nTFux2LwVBQnZtB8gr1PAAAAAP8AAAAAAIDAAACAwNezXb8AAABBCAYDAQAJ" +
		"E5UEJQkDSTIE/Yazienw/gFSeCG8uhTCl8CTaHivy4vuLKlav6/LA/8AAAB/AAAA/wLuQAgFAQEACRuVJG0bBV5PotmFgKsAqgCvgS0g" +
		"DZiW7gCT/awC7x+qwAuAKvAC3CmsSe+XCgiA0gPSEQAAAA8D8q+CAAAAAP8AAAAAAAAAAAAAAAAAgD8I",
	"RFJBQ08CAgEBAAAAFRUAFQIAB9/7tNp6UzX/ASIB/wAAAwAJAwAAAQkDAAEDCQIAAgIDAgEBAQECgAJZFQkC1wkCkwkCKQoZBi8JAgkC" +
		"tw0DCQIFAQUBBwkC/2MFAQMZBhwsNnfmL25iIB5g3Glo6LJ/2kA1j2Dt7Yps/V+AAAAAAP8AAAAAAwEBAv8BLQyzGQaHGQYniQGHrQoN" +
		"A4MZBicNAw0Dg5UEGQaviQEU3U3pc5DxZ4oCqtfN9gzydRheM4T/AAAAfwAAAAEBAQAJA60qDQMTSRIFSOeP3qaBq4AAf6oIqgKmAqgG" +
		"AQQIAAAAAP8AAAAAAIDAAACAwNezXb8AAABBCAgAAAAAAAAAAAAAgD8I",
	"RFJBQ08CAgEAAAAVFAEABAEEBQEBBQIFBgICBgMGBwMECAUICQUFCQYJCgYGCgcKCwcIDAkMDQkJDQoNDgoKDgsMEA0QEQ0REg4OEg8B" +
		"AwAJAwAAAQkDAAEDCQIAAgIDAgABAQECgAKdGREBz1UFA2kGl1UFVQUvVQX//zslAiUCVQUXHN3q+ZoSLJ5/Vf64x1bSLBSAhUBoFpoA" +
		"AAAA/wAAAAADAQEC0QFpDrPNBIfNBLM1CwEIgwEIJ2kGmQGDzQQRJFJCEuwv8hOssM/N8TIx2Kb/AAAAfwAAAAABAQEBqwE1GwNpBv/r" +
		"mQEDzQSjARgLrf2cq3bc0Z0zcEQAAAAA/wAAAAAAgMAAAIDA17NdvwAAAEEICAAAAAAAAAAAAACAPwg=",
}

func TestFaultsAreNamed(t *testing.T) {
	for stream, want := range map[string]string{
		"glTF\x02":                      "does not start with DRACO",
		"DRACO\x02\x03\x00\x00\x00\x00": "a point cloud",
		"DRACO\x01\x02\x01\x00\x00\x00": "version 1.2",
		"DRACO\x02\x02\x01\x00\x00\x00\xff\xff\xff\x7f\x03\x00": "too large for its stream",
		"DRACO\x02\x02\x01\x00\x00\x00\x01\x03\x01\x00\x01\x03": "damaged indices",
	} {
		if _, err := Decode([]byte(stream)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	for _, seed := range seeds {
		stream := Must(base64.StdEncoding.DecodeString(seed))
		for length := range len(stream) + 1 {
			if _, err := Decode(stream[:length]); (err == nil) != (length == len(stream)) {
				t.Errorf("%d of %d bytes gave the error %v", length, len(stream), err)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range seeds {
		f.Add(Must(base64.StdEncoding.DecodeString(seed)))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		mesh, err := Decode(stream)
		if err != nil {
			return
		}
		if len(mesh.Indices)%3 != 0 || int(slices.Max(mesh.Indices)) >= mesh.PointCount {
			t.Fatalf("%d points have the indices %v", mesh.PointCount, mesh.Indices)
		}
		for _, attribute := range mesh.Attributes {
			if len(attribute.Values) != attribute.Size*mesh.PointCount {
				t.Fatalf("%d points have %d numbers, %d each", mesh.PointCount, len(attribute.Values), attribute.Size)
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	for name, speed := range map[string]int{"smallest": 0, "default": 3, "sequential": 10} {
		stream := Draco(b, DracoCase{Mesh: torus(200, 100, 0.001), Speed: speed, Bits: 14})[0].Stream
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Must(Decode(stream))
			}
		})
	}
}
