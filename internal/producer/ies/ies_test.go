package ies_test

import (
	"context"
	"encoding/binary"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/author/sidecar"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// A lamp that shines down, half as brightly at 90° around as at 0°.
const lamp = `IESNA:LM-63-2002
[LUMINAIRE] 40° spot
TILT=NONE
1 -1 1 2 2 1 2 0 0 0
1 1 9
0 90
0 90
200 200
100 100
`

func build(t *testing.T, text string, target pack.Target) (out string, diagnostics string) {
	dir := t.TempDir()
	Files{"assets/lamp.IES": text, "assets/lamp.IES.meta.json": Sidecar(1, "ies", "ies-profile", nil)}.Write(dir)
	options := cook.Options{Project: dir, Target: target, Producers: standard.Producers()}
	result := Must(cook.Build(context.Background(), options))
	return filepath.Join(dir, "dist"), result.Diagnostics.Text()
}

func TestProfile(t *testing.T) {
	out, _ := build(t, lamp, pack.Current)
	profile := Load(t, out)[GUID(1)]
	body := profile.Artifacts["body"]
	const one, threeQuarters, half = 0x3c00, 0x3a00, 0x3800
	samples := map[[2]int]uint16{{0, 0}: one, {32, 10}: threeQuarters, {64, 63}: half, {128, 63}: one, {0, 64}: 0}
	for at, want := range samples {
		if got := binary.LittleEndian.Uint16(body[2*(256*at[1]+at[0]):]); got != want {
			t.Errorf("the sample at %v is %#x, want %#x", at, got, want)
		}
	}
	data := make([]int, len(body))
	for i, b := range body {
		data[i] = int(b)
	}
	codec := Object{"name": "forgeax-ies-profile", "version": "1"}
	want := Object{
		"payload":   Object{"kind": "ies-profile", "data": data},
		"artifacts": Object{"body": Object{"byteLength": 65536, "assetCodec": codec}},
	}
	if !Near(profile.Entry, want, 0) {
		t.Errorf("the payload does not repeat the artifact, or that is not as wanted: %v", profile.Entry["artifacts"])
	}
}

func TestEncodingsGiveTheSameOutput(t *testing.T) {
	clean, _ := build(t, lamp, pack.Current)
	windows := strings.ReplaceAll(lamp, "\n", "\r\n")
	for name, text := range map[string]string{
		"a byte order mark": "\ufeff" + windows,
		"UTF-16":            Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)),
	} {
		out, _ := build(t, text, pack.Current)
		Same(t, name, Read(out, false), Read(clean, false))
	}
}

func TestFaults(t *testing.T) {
	_, got := build(t, strings.Replace(lamp, "100 100", "100 lots", 1), pack.Current)
	if !strings.Contains(got, "lamp.IES, line 9: ") || !strings.Contains(got, "[ies-source-invalid]") {
		t.Error(got)
	}
	if _, got := build(t, lamp, pack.Studio); !strings.Contains(got, "a kind that studio-0.3 can load") {
		t.Error(got)
	}
}

func TestImportWritesASidecarOnlyForAGoodFile(t *testing.T) {
	dir := t.TempDir()
	Files{"assets/good.ies": lamp, "assets/bad.ies": "EULUMDAT"}.Write(dir)
	options := cook.Options{Project: dir, Producers: standard.Producers()}
	importing := sidecar.Options{Project: options, Paths: []string{filepath.Join(dir, "assets")}}
	changes, faults, err := sidecar.Import(context.Background(), importing)
	if err != nil || len(changes) != 1 || len(faults) != 1 || faults[0].File != "assets/bad.ies" {
		t.Fatal(changes, faults.Text(), err)
	}
	Must(cook.Build(context.Background(), options))
	if assets := Load(t, filepath.Join(dir, "dist")); len(assets) != 1 {
		t.Error(len(assets), "assets")
	}
}
