package pixels

import (
	"bytes"
	"testing"
)

func TestResize(t *testing.T) {
	if width, height := Fit(150, 103, 64); width != 64 || height != 44 {
		t.Errorf("got %d×%d", width, height)
	}
	if width, height := Fit(1000, 1, 10); width != 10 || height != 1 {
		t.Errorf("got %d×%d", width, height)
	}
	halved := (&Image{2, 1, []byte{0, 10, 255, 0, 1, 20, 255, 255}}).Resize(1, 1)
	if want := []byte{1, 15, 255, 128}; !bytes.Equal(halved.Pix, want) {
		t.Errorf("got %v, want %v", halved.Pix, want)
	}
}
