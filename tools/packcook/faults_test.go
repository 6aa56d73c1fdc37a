package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/packcook/packcook/ddc"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestSixteenProcessesCookOneKey(t *testing.T) {
	dir := t.TempDir()
	Files{"assets/a.png": PNG(256, 1), "assets/a.png.meta.json": Sidecar(1, "image", "texture", nil)}.Write(dir)
	var builds sync.WaitGroup
	for i := range 16 {
		builds.Go(func() {
			output, err := buildIn(dir, "", "--out", fmt.Sprint("out", i)).CombinedOutput()
			if err != nil || strings.Contains(string(output), "warning") {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	builds.Wait()
	for i := range 16 {
		Load(t, filepath.Join(dir, fmt.Sprint("out", i)))
	}
	store := Must(ddc.Open(filepath.Join(dir, "cache")))
	defer store.Close()
	keys := Must(store.List())
	if len(keys) != 2 { // the cook, and its texture's piece
		t.Fatalf("the cache has %d entries", len(keys))
	}
	for _, key := range keys {
		stored := Must(store.Peek(key))
		Check(stored.Validate())
		stored.Close()
	}
}

func TestOneBrokenAssetInAHundredFailsTheBuild(t *testing.T) {
	dir := t.TempDir()
	files := Files{}
	for n := range 100 {
		name := fmt.Sprintf("assets/%d.png", n)
		files[name] = PNG(4, n)
		files[name+".meta.json"] = Sidecar(n, "image", "texture", nil)
	}
	files.Write(dir)
	Check(buildIn(dir, "").Run())
	before := Read(filepath.Join(dir, "dist"), true)
	Files{"assets/3.png": PNG(4, 200), "assets/57.png": PNG(4, 57)[:60]}.Write(dir)
	for _, flags := range [][]string{{"--no-cache"}, nil, nil} {
		command := buildIn(dir, "", flags...)
		output, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "57.png") {
			t.Errorf("%v: %s", command.ProcessState, output)
		}
		Same(t, "the output", Read(filepath.Join(dir, "dist"), true), before)
	}
}
