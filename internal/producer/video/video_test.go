package video_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/producer/video"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

const mp4 = "\x00\x00\x00\x0cftypisom" + "\x00\x00\x00\x08moov" + "\x00\x00\x00\x0cmdatdata"

func build(t *testing.T, target pack.Target, source string) (out, diagnostics string) {
	dir := t.TempDir()
	Files{"assets/intro.webm": source, "assets/intro.webm.meta.json": Sidecar(1, "video", "video", nil)}.Write(dir)
	options := cook.Options{Project: dir, Target: target, Producers: []producer.Producer{video.Producer{}}}
	return filepath.Join(dir, "dist"), Must(cook.Build(context.Background(), options)).Diagnostics.Text()
}

func TestAVideoIsStreamedAsWhatItIs(t *testing.T) {
	out, _ := build(t, pack.Current, mp4)
	asset := Load(t, out)[GUID(1)]
	want := Object{
		"payload": Object{"kind": "video", "mediaType": "video/mp4"},
		"artifacts": Object{"source": Object{
			"path": SHA256(mp4)[:32] + ".mp4", "mediaType": "video/mp4", "delivery": "stream",
			"assetCodec": Object{"name": "browser-video", "version": "1"},
		}},
	}
	if !Near(asset.Entry, want, 0) || At(asset.Entry, "payload", "url") != nil {
		t.Error(asset.Entry)
	}
}

func TestStudioGetsAURL(t *testing.T) {
	out, _ := build(t, pack.Studio, mp4)
	url := At(Load(t, out)[GUID(1)].Entry, "payload", "url").(string)
	if Read(out, false)[url] != mp4 {
		t.Errorf("%s is not the video", url)
	}
}

func TestWhatIsNoWholeVideoIsRefused(t *testing.T) {
	for source, want := range map[string]string{mp4[:len(mp4)-1]: "cut short", "<!doctype html>": "a web page"} {
		if _, got := build(t, pack.Current, source); !strings.Contains(got, want) {
			t.Errorf("want %q, got %s", want, got)
		}
	}
}
