package jpeg

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	stdjpeg "image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// libjpeg runs one of libjpeg-turbo's programs as a filter.
func libjpeg(t testing.TB, commandLine string, input []byte) []byte {
	t.Helper()
	root := Installed(t, "libjpeg")
	words := strings.Fields(commandLine)
	command := exec.Command(filepath.Join(root, "bin", words[0]), words[1:]...)
	libraries := Must(filepath.Glob(filepath.Join(root, "lib", "*-linux-gnu")))
	command.Env = append(os.Environ(), "LD_LIBRARY_PATH="+strings.Join(libraries, ":"))
	command.Stdin = bytes.NewReader(input)
	output, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Fatalf("%s: %s", commandLine, failure.Stderr)
	}
	return Must(output, err)
}

func cjpeg(t testing.TB, im *image.RGBA, options string) []byte {
	t.Helper()
	ppm := fmt.Appendf(nil, "P6 %d %d 255\n", im.Rect.Dx(), im.Rect.Dy())
	for pixel := range slices.Chunk(im.Pix, 4) {
		ppm = append(ppm, pixel[:3]...)
	}
	return libjpeg(t, "cjpeg "+options, ppm)
}

// expectDjpegsPixels compares every sample of a file.
func expectDjpegsPixels(t *testing.T, name string, file []byte) {
	t.Helper()
	pnm := libjpeg(t, "djpeg -pnm", file)
	channels := map[string]int{"P5": 1, "P6": 3}[string(pnm[:2])]
	samples := bytes.SplitN(pnm, []byte("\n"), 4)[3]
	var want []byte
	for pixel := range slices.Chunk(samples, channels) {
		want = append(want, pixel[0], pixel[1%channels], pixel[2%channels], 255)
	}
	got, err := decode(file)
	if difference := largestDifference(got, want); difference != 0 {
		t.Errorf("%s: a sample is off by %d (%v)", name, difference, err)
	}
}

var codings = []string{"", "-progressive", "-arithmetic", "-arithmetic -progressive"}

func TestEverySamplingMatchesLibjpeg(t *testing.T) {
	samplings := []string{
		"1x1", "2x1", "1x2", "2x2", "3x1", "1x3", "3x2", "2x3", "4x1", "1x4", "4x2", "2x4",
		"2x2,2x1,1x2", "1x1,2x2,1x1", "4x1,2x1,1x1", "1x4,1x2,1x1", "2x1,2x1,2x1", "2x2 -grayscale", "2x2 -rgb",
	}
	for _, sampling := range samplings {
		for _, size := range []image.Point{{X: 1, Y: 1}, {X: 4, Y: 18}, {X: 5, Y: 2}, {X: 48, Y: 32}, {X: 131, Y: 77}} {
			for _, coding := range []string{"", "-progressive -restart 3B"} {
				options := "-quality 90 -sample " + sampling + " " + coding
				expectDjpegsPixels(t, fmt.Sprint(size, options), cjpeg(t, scene(size.X, size.Y), options))
			}
		}
	}
}

func TestEveryCodingMatchesLibjpeg(t *testing.T) {
	for _, coding := range codings {
		// A quality of 2 needs 16-bit quantization tables, and one of 100 has the longest codes.
		for _, quality := range []string{"2", "50", "100"} {
			for _, restarts := range []string{"", "-restart 1", "-restart 1B", "-restart 7B"} {
				options := fmt.Sprintf("%s -quality %s %s", coding, quality, restarts)
				expectDjpegsPixels(t, options, cjpeg(t, scene(150, 103), options))
			}
		}
	}
}

func TestScanScriptsMatchLibjpeg(t *testing.T) {
	// Each scan is its components, its band, the bit that it refines and its lowest bit.
	for _, script := range []string{
		"0; 1; 2;",
		"1 2; 0;",
		"0: 0 0 0 0; 2: 0 0 0 0; 1: 0 0 0 0; 0: 9 63 0 0; 0: 1 8 0 0; 1: 1 63 0 0; 2: 1 1 0 0; 2: 2 63 0 0;",
		"0 1 2: 0 0 0 2; 0: 1 63 0 3; 0: 1 63 3 2; 0: 1 30 2 1; 0: 31 63 2 1; 0: 1 63 1 0;" +
			"0 1 2: 0 0 2 1; 1: 1 63 0 1; 1: 1 63 1 0; 2: 1 63 0 0; 1 2: 0 0 1 0; 0: 0 0 1 0;",
	} {
		dir := t.TempDir()
		Files{"scans": script}.Write(dir)
		for _, coding := range []string{"-quality 100", "-quality 60 -restart 5B", "-arithmetic"} {
			file := cjpeg(t, scene(150, 103), coding+" -scans "+filepath.Join(dir, "scans"))
			expectDjpegsPixels(t, coding+" "+script, file)
		}
	}
}

func TestInksMatchLibjpeg(t *testing.T) {
	for name, p := range map[string]patchwork{
		"CMYK":                {metadata: adobe(0), ids: "CMYK", sampling: "\x11\x11\x11\x11"},
		"CMYK with no marker": {ids: "1234", sampling: "\x22\x11\x11\x11"},
		"YCCK":                {metadata: adobe(2), ids: "1234", sampling: "\x22\x11\x11\x22"},
	} {
		for _, coding := range codings {
			expectDjpegsPixels(t, name+" "+coding, libjpeg(t, "jpegtran "+coding, p.encode()))
		}
	}
}

func TestEveryCodingNoticesMissingData(t *testing.T) {
	for _, coding := range codings {
		file := cjpeg(t, scene(40, 30), coding+" -restart 2B")
		expectEveryCutFails(t, file)

		second, third := bytes.Index(file, []byte("\xff\xd0")), bytes.Index(file, []byte("\xff\xd1"))
		if _, err := decode(slices.Concat(file[:second], file[third:])); !errors.Is(err, errDamaged) {
			t.Errorf("%q with a lost restart interval: %v", coding, err)
		}
	}
}

func TestProgressiveNeedsNoEndMarker(t *testing.T) {
	file := cjpeg(t, scene(40, 30), "-progressive")
	if got, err := decode(file[:len(file)-2]); !bytes.Equal(got, Must(decode(file))) {
		t.Errorf("the pixels differ (%v)", err)
	}
}

// BenchmarkDecode has the standard library beside this package. That one stops at planes, and does not make RGBA.
func BenchmarkDecode(b *testing.B) {
	for _, options := range []string{"-baseline", "-progressive"} {
		file := cjpeg(b, scene(1024, 1024), options)
		b.Run(options[1:], func(b *testing.B) {
			for b.Loop() {
				Must(decode(file))
			}
		})
		b.Run(options[1:]+"/standard-library", func(b *testing.B) {
			for b.Loop() {
				Must(stdjpeg.Decode(bytes.NewReader(file)))
			}
		})
	}
}
