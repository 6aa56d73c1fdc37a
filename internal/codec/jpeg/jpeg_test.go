package jpeg

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"runtime"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestGreyComesBackAsEncoded(t *testing.T) {
	grey := patchwork{}.plane(0, 61, 45)
	want := image.NewRGBA(grey.Rect)
	draw.Draw(want, want.Rect, grey, image.Point{}, draw.Src)
	if difference := largestDifference(Must(decode(encode(grey))), want.Pix); difference > 2 {
		t.Errorf("a sample is off by %d", difference)
	}
}

func TestChromaIsInterpolated(t *testing.T) {
	// Luma is flat, and Cb steps from 128 to 168 between two units.
	planes := image.NewYCbCr(image.Rect(0, 0, 32, 16), image.YCbCrSubsampleRatio420)
	fill(planes.Y, 100)
	fill(planes.Cr, 128)
	for i := range planes.Cb {
		planes.Cb[i] = byte(128 + i%16/8*40)
	}
	pix := Must(decode(encode(planes)))
	blues := []byte{pix[4*14+2], pix[4*15+2], pix[4*16+2], pix[4*17+2]}
	if want := []byte{100, 118, 153, 171}; !bytes.Equal(blues, want) {
		t.Errorf("the blues across the step are %v, want %v", blues, want)
	}
}

func TestColorSpacesAndSampling(t *testing.T) {
	const full = "\x11\x11\x11\x11"
	levels := []byte{100, 90, 200, 51}
	expect := func(name string, p patchwork, r, g, b byte) {
		t.Helper()
		p.levels = levels
		got, err := decode(p.encode())
		if want := bytes.Repeat([]byte{r, g, b, 255}, patchworkWidth*patchworkHeight); !bytes.Equal(got, want) {
			t.Errorf("%s: got %v, %v, want %v", name, got[:min(len(got), 4)], err, want[:4])
		}
	}
	expect("grey with factors", patchwork{ids: "1", sampling: "\x22"}, 100, 100, 100)
	expect("YCbCr by default", patchwork{ids: "123", sampling: full}, 201, 62, 33)
	expect("YCbCr by JFIF", patchwork{metadata: jfif, ids: "RGB", sampling: full}, 201, 62, 33)
	expect("RGB by its ids", patchwork{ids: "RGB", sampling: full}, 100, 90, 200)
	expect("RGB by Adobe", patchwork{metadata: adobe(0), ids: "123", sampling: full}, 100, 90, 200)
	expect("CMYK", patchwork{metadata: adobe(0), ids: "CMYK", sampling: full}, 20, 18, 40)
	expect("YCCK", patchwork{metadata: adobe(2), ids: "1234", sampling: "\x22\x11\x11\x22"}, 11, 39, 44)
	expect("ratios of 3:2 and 4:3", patchwork{ids: "123", sampling: "\x34\x23\x11"}, 201, 62, 33)
}

func TestHarmlessFaultsArePassedOver(t *testing.T) {
	good := encode(scene(40, 24))
	want := Must(decode(good))
	tablesStart, tablesEnd := findSegment(good, markerHuffmanTables)
	frameStart, _ := findSegment(good, markerBaseline)
	scanStart, dataStart := findSegment(good, markerScan)
	inserted := func(at int, text string) []byte { return slices.Insert(bytes.Clone(good), at, []byte(text)...) }

	sameIDs := bytes.Clone(good)
	for i := range 3 {
		sameIDs[frameStart+10+3*i] = 0
		sameIDs[scanStart+5+2*i] = 0
	}
	for name, file := range map[string][]byte{
		"no end marker":            good[:len(good)-2],
		"half an end marker":       good[:len(good)-1],
		"no Huffman tables":        slices.Concat(good[:tablesStart], good[tablesEnd:]),
		"junk after the signature": inserted(2, "junk"),
		"junk between segments":    inserted(tablesStart, "\x00junk\xff\x00\xff\xd3"),
		"padding before a marker":  inserted(scanStart, "\xff\xff\xff"),
		"a comment of length 0":    inserted(scanStart, "\xff\xfe\x00\x00"),
		"junk before the end":      inserted(len(good)-2, "junk"),
		"another file at the end":  slices.Concat(good, encode(scene(8, 8))),
		"zeros for the band":       slices.Concat(good[:dataStart-3], []byte{0, 0, 0}, good[dataStart:]),
		"one id for all":           sameIDs,
	} {
		if got, err := decode(file); !bytes.Equal(got, want) {
			t.Errorf("%s: the pixels differ (%v)", name, err)
		}
	}
}

// expectEveryCutFails checks each part of a file that lacks more than its end marker.
func expectEveryCutFails(t *testing.T, file []byte) {
	t.Helper()
	for length := len(Signature); length < len(file)-2; length++ {
		if _, err := decode(file[:length]); !errors.Is(err, ErrTruncated) {
			t.Fatalf("the first %d of %d bytes gave %v", length, len(file), err)
		}
	}
}

func TestAFileCutShortIsRefused(t *testing.T) {
	expectEveryCutFails(t, encode(scene(20, 18)))
	expectEveryCutFails(t, patchwork{ids: "123", sampling: "\x22\x11\x11", levels: []byte{1, 2, 3}}.encode())
}

func TestRefusalsNameTheirCause(t *testing.T) {
	good := encode(scene(40, 24))
	frame, _ := findSegment(good, markerBaseline)
	scan, _ := findSegment(good, markerScan)
	patched := func(at int, text string) []byte {
		return slices.Concat(good[:at], []byte(text), good[at+len(text):])
	}
	for want, file := range map[string][]byte{
		"12-bit samples":           patched(frame+4, "\x0c"),
		"lossless":                 patched(frame+1, "\xc3"),
		"a size of 40×0":           patched(frame+5, "\x00\x00"),
		"sampling factors 5×1":     patched(frame+11, "\x51"),
		"no quantization table":    patched(frame+12, "\x03"),
		"Huffman table is missing": patched(scan+6, "\x22"),
		"image does not have":      patched(scan+5, "\x09"),
		"2 colour channels":        patchwork{ids: "12", sampling: "\x11\x11"}.encode(),
		"damaged pixel data":       slices.Concat(good[:len(good)-200], good[len(good)-2:]),
		"no pixel data":            patched(scan+1, "\xd9"),
	} {
		if _, err := decode(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLimitsHoldBeforeDecoding(t *testing.T) {
	if _, err := decode(dcScans(MaxScans)); err != nil {
		t.Errorf("the most scans: %v", err)
	}
	if _, err := Parse(dcScans(MaxScans + 1)); !errors.Is(err, ErrTooManyScans) {
		t.Errorf("one scan too many: %v", err)
	}
	huge := dcScans(1)
	frame, _ := findSegment(huge, markerProgressive)
	copy(huge[frame+5:], "\x40\x00\x40\x00")
	if _, err := Parse(huge); !errors.Is(err, ErrTruncated) {
		t.Errorf("a tiny file of 16384×16384: %v", err)
	}
}

func TestMemoryIsAboutWhatDecodeAllocates(t *testing.T) {
	file := Must(Parse(encode(scene(640, 480))))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	Must(file.Decode())
	runtime.ReadMemStats(&after)
	if ratio := float64(after.TotalAlloc-before.TotalAlloc) / float64(file.Memory()); ratio < 0.9 || ratio > 1.1 {
		t.Errorf("Decode allocated %.2f times the estimate", ratio)
	}
}

func FuzzDecode(f *testing.F) {
	baseline := encode(scene(17, 9))
	frame, _ := findSegment(baseline, markerBaseline)
	f.Add(baseline)
	f.Add(slices.Concat(baseline[:frame+1], []byte{markerArithmeticSequential}, baseline[frame+2:]))
	f.Add(patchwork{metadata: adobe(2), ids: "1234", sampling: "\x32\x21\x12\x11", levels: []byte{1, 2, 3, 4}}.encode())

	// Zero bits are a valid code in the typical tables, so these seeds run through every kind of progressive scan.
	progressive := bytes.TrimSuffix(dcScans(1), []byte{0xff, markerEnd})
	progressive = append(progressive, segment(markerRestartInterval, 0, 1)...)
	for _, band := range []string{"\x00\x00\x21", "\x01\x20\x01", "\x01\x3f\x10"} {
		header := segment(markerScan, append([]byte{1, 1, 0}, band...)...)
		progressive = slices.Concat(progressive, header, make([]byte, 40))
	}
	progressive = append(progressive, 0xff, markerEnd)
	f.Add(progressive)
	f.Add(bytes.Replace(progressive, []byte{0xff, markerProgressive}, []byte{0xff, markerArithmeticProgressive}, 1))

	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil || file.Memory() > 1<<20 {
			return
		}
		if pix, err := file.Decode(); err == nil && len(pix) != 4*file.Width*file.Height {
			t.Errorf("%d bytes for %d×%d", len(pix), file.Width, file.Height)
		}
	})
}
