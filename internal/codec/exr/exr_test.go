package exr_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/codec/exr"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func decode(data string) ([]byte, error) {
	file, err := exr.Open([]byte(data))
	if err != nil || int64(file.Width)*int64(file.Height) > 1<<20 || max(file.Width, file.Height) > 1<<20 {
		return nil, err
	}
	return file.Decode()
}

func TestChannels(t *testing.T) {
	const one, two, largest = 0x3c00, 0x4000, 0x7bff
	infinity := float32(math.Inf(1))
	for name, sample := range map[string]struct {
		channels map[string]any
		want     [4]uint16
	}{
		"one channel is grey": {map[string]any{"Z": []float32{2}}, [4]uint16{two, two, two, one}},
		"nothing is infinite": {
			map[string]any{"R": []float32{infinity}, "G": []float32{1e9}, "B": []uint16{0x7e00}, "A": []uint16{0}},
			[4]uint16{largest, largest, 0, 0},
		},
		"Blender's layers": {
			map[string]any{"L.AO.R": []uint16{1}, "L.Combined.R": []uint16{two}, "L.Depth.Z": []float32{3}},
			[4]uint16{two, 0, 0, one},
		},
	} {
		want := Must(binary.Append(nil, binary.LittleEndian, sample.want))
		if got, err := decode(EXR(1, 1, sample.channels)); !bytes.Equal(got, want) {
			t.Errorf("%s: got %x and %v, want %x", name, got, err, want)
		}
	}
}

// gradients has flat, smooth and noisy channels. With a wide spread it has more distinct words than 14 bits can rank.
func gradients(width, height, spread int) string {
	random := rand.New(rand.NewPCG(1, 2))
	flat, smooth, noisy := make([]uint16, width*height), make([]uint16, width*height), make([]float32, width*height)
	for i := range flat {
		flat[i] = 0x3c00
		smooth[i] = uint16(i * spread % 0x7000)
		noisy[i] = float32(random.IntN(50*spread)) / 7
	}
	return EXR(width, height, map[string]any{"A": flat, "B": flat, "G": smooth, "R": noisy})
}

// recompressed runs OpenEXR's own tool.
func recompressed(t testing.TB, plain string, arguments ...string) string {
	dir := t.TempDir()
	Files{"in.exr": plain}.Write(dir)
	Run(t, dir, filepath.Join(Installed(t, "openexr"), "exrmaketiled"), append(arguments, "in.exr", "out.exr")...)
	return Read(dir, false)["out.exr"]
}

func TestEveryCompressionGivesTheSameSamples(t *testing.T) {
	for _, plain := range []string{gradients(37, 45, 1), gradients(301, 203, 3)} {
		want := Must(decode(plain))
		for _, method := range []string{"none", "rle", "zip", "piz"} {
			for _, tiles := range []string{"-m -t 16 13", "-t 512 512"} {
				file := recompressed(t, plain, strings.Fields(tiles+" -z "+method)...)
				if got, err := decode(file); !bytes.Equal(got, want) {
					t.Errorf("%s with %s: other samples, and %v", method, tiles, err)
				}
				if _, err := decode(file[:len(file)/2]); err == nil {
					t.Errorf("%s with %s: half of the file decoded", method, tiles)
				}
			}
		}
	}
	if _, err := decode(recompressed(t, gradients(8, 8, 1), "-z", "dwaa")); !strings.Contains(err.Error(), "DWAA") {
		t.Error(err)
	}
}

func FuzzDecode(f *testing.F) {
	plain := gradients(19, 17, 1)
	f.Add(plain)
	if !testing.Short() {
		for _, method := range []string{"rle", "zip", "piz"} {
			f.Add(recompressed(f, plain, "-z", method))
		}
	}
	f.Fuzz(func(t *testing.T, data string) {
		if pix, _ := decode(data); len(pix)%8 != 0 {
			t.Errorf("%d bytes are no whole pixels", len(pix))
		}
	})
}
