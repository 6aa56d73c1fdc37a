package cache

import (
	"testing"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/pack"
)

func fileOfSize(number byte, size int64) pack.File {
	return pack.File{FileInfo: pack.FileInfo{Digest: pack.SHA256{number}, Size: size}}
}

func entryWith(files ...pack.File) ddc.Entry { return ddc.Entry{Files: files} }

func TestOnlyBulkyResultsPastTheAllowanceAreLeftOut(t *testing.T) {
	const size, instant = 16 << 20, time.Millisecond
	var b bulky
	for n := range byte(bulkyAllowance / size) {
		if b.leavesOutPiece(entryWith(fileOfSize(n, size)), instant) {
			t.Fatalf("piece %d is within the allowance, but was left out", n)
		}
	}
	texels, body, mesh := fileOfSize(100, size), fileOfSize(101, 1000), fileOfSize(102, 1<<20)
	steps := []struct {
		what      string
		got, want bool
	}{
		{"a costly piece", b.leavesOutPiece(entryWith(fileOfSize(103, size)), time.Second), false},
		{"a small piece", b.leavesOutPiece(entryWith(mesh), 0), false},
		{"a bulky piece", b.leavesOutPiece(entryWith(texels), instant), true},
		{"its texture", b.leavesOutCook(entryWith(body, texels)), true},
		{"its model", b.leavesOutCook(entryWith(body, texels, mesh)), false},
		{"a small cook", b.leavesOutCook(entryWith(body)), false},
		{"the piece once more", b.leavesOutPiece(entryWith(texels), instant), false},
		{"its texture once more", b.leavesOutCook(entryWith(body, texels)), false},
	}
	for _, step := range steps {
		if step.got != step.want {
			t.Errorf("%s: left out is %t, want %t", step.what, step.got, step.want)
		}
	}
}
