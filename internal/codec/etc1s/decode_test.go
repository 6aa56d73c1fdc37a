package etc1s

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDecodeRefusesWhatIsCutShort(t *testing.T) {
	whole := encode(t, true, medley(50, 30, 1))
	for length := range len(whole.Global) {
		short := whole
		short.Global = whole.Global[:length]
		if _, err := Decode(short, 0, 50, 30); err == nil {
			t.Errorf("no error for %d bytes of global data", length)
		}
	}
	for length := range len(whole.Levels[0]) {
		short := whole
		short.Levels = [][]byte{whole.Levels[0][:length]}
		if _, err := Decode(short, 0, 50, 30); err == nil {
			t.Errorf("no error for %d bytes of the level", length)
		}
	}
}

func TestDecodeRefusesWrongArguments(t *testing.T) {
	opaque := encode(t, true, grayRamp(16, 16, 0))
	for _, arguments := range [][3]int{{-1, 16, 16}, {1, 8, 8}, {0, 0, 16}, {0, 16, MaxSide + 1}, {0, 400, 400}} {
		if _, err := Decode(opaque, arguments[0], arguments[1], arguments[2]); err == nil {
			t.Errorf("no error for level, width and height %v", arguments)
		}
	}
	opaque.Alpha = true
	if _, err := Decode(opaque, 0, 16, 16); err == nil {
		t.Error("no error for a missing alpha slice")
	}
}

func FuzzDecode(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, draw := range []maker{medley, noise, solid, grayRamp} {
		e := encode(f, true, draw(37, 22, 1))
		f.Add(e.Global, e.Levels[0], e.Alpha, uint8(37), uint8(22))
		for range 50 {
			both := slices.Concat(e.Global, e.Levels[0])
			both[random.IntN(len(both))] ^= 1 << random.IntN(8)
			f.Add(both[:len(e.Global)], both[len(e.Global):], e.Alpha, uint8(37), uint8(22))
		}
	}
	f.Fuzz(func(t *testing.T, global, level []byte, alpha bool, width, height uint8) {
		picture, err := Decode(Encoded{Global: global, Levels: [][]byte{level}, Alpha: alpha}, 0, int(width), int(height))
		if err != nil {
			return
		}
		if picture.Rect.Dx() != int(width) || picture.Rect.Dy() != int(height) || !alpha && !picture.Opaque() {
			t.Errorf("got %v, opaque %t", picture.Rect, picture.Opaque())
		}
	})
}
