package main

import (
	"bytes"
	"image/png"
	"regexp"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestImportSaysTheUseAndLookupTheEncoding(t *testing.T) {
	var file bytes.Buffer
	Check(png.Encode(&file, NormalMap(64, 64, 1)))
	dir := t.TempDir()
	Files{"assets/a.png": file.String()}.Write(dir)
	output := Must(shell(dir, `packcook import --compress assets && packcook build &&
		packcook lookup assets/a.png && packcook lookup assets/a.png --json`))
	for _, want := range []string{
		`use "normal", because its texels are unit vectors`,
		`auto +uastc for normal, at \d\d\.\d dB and \d\.\d\d° on average, with a greatest error of \d+ in 255`,
		`"encoding": ?"uastc"`,
	} {
		if !regexp.MustCompile(want).MatchString(output) {
			t.Errorf("want %s in\n%s", want, output)
		}
	}
}
