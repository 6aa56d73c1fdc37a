package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/testkit/nginx"
	"github.com/packcook/packcook/pack"
)

// benchmarkRemote times a checkout with an empty local cache, against nginx on loopback.
func (w workspace) benchmarkRemote() error {
	project, err := w.project("textures", "current")
	if err != nil {
		return err
	}
	programs, err := installed("nginx")
	if err != nil {
		return err
	}
	defer os.RemoveAll(w.path("nginx"))
	url, stop, err := nginx.Start(programs+"/nginx", w.path("nginx"))
	if err != nil {
		return err
	}
	defer stop()
	build := func(text string, flags ...string) func() (sample, error) {
		return func() (sample, error) {
			defer os.RemoveAll(w.path("scratch"))
			if text == "" {
				_ = os.RemoveAll(w.path("nginx", "data", "ac")) // if it stays, the next row fails
			}
			return w.expecting(cmp.Or(text, " 0 cached)"), append([]string{"build", "--project", project, "--out", w.path("scratch", "out"), "--build-cache-root", w.path("scratch", "cache")}, flags...)...)()
		}
	}
	return w.timeRows("`remote`: `textures`, with an empty local cache", []row{
		{"Cook", build(" 0 cached)")},
		{"Cook and upload", build("", "--remote-cache", url, "--remote-upload")},
		{"Fetch", build("(0 cooked", "--remote-cache", url)},
	})
}

func smallEntry(version, i int) ddc.Entry {
	return ddc.Entry{Key: ddc.NewKey(strconv.Itoa(version), strconv.Itoa(i)), Manifest: make([]byte, 200), Files: []pack.File{pack.NewFile(fmt.Appendf(nil, "%1000d", i), ".bin")}}
}

func timed(work func() error) func() (sample, error) {
	return func() (sample, error) {
		start := time.Now()
		err := work()
		return sample{wall: time.Since(start)}, err
	}
}

func fill(root string, entries int) error {
	store, err := ddc.Open(root)
	if err != nil {
		return err
	}
	var batch []ddc.Entry
	for i := 0; i < entries && err == nil; i++ {
		if batch = append(batch, smallEntry(0, i)); len(batch) == 100 || i == entries-1 {
			_, err = store.Write(batch...)
			batch = nil
		}
	}
	return errors.Join(err, store.Close())
}

func commitGeneration(root string, assets int) error {
	scope, err := ddc.OpenScope(root, "bench")
	if err != nil {
		return err
	}
	defer scope.Close()
	session, err := scope.NewSession(0)
	if err != nil {
		return err
	}
	defer session.Close()
	for i := range assets {
		entry := smallEntry(1, i)
		candidate, err := session.Begin(strconv.Itoa(i), entry.Key)
		if err == nil {
			err = session.Stage(candidate, entry)
		}
		if err != nil {
			return err
		}
	}
	return session.Commit()
}

// benchmarkDDC times upkeep. Entries are of about 1 kB, a hundred to a segment.
func (w workspace) benchmarkDDC() error {
	entries, root := cmp.Or(*count, 100_000), w.path("scratch", "cache")
	command := func(text string, args ...string) func() (sample, error) {
		return w.expecting(text, append(append([]string{"ddc"}, args...), "--build-cache-root", root)...)
	}
	return w.timeRows(fmt.Sprintf("`ddc`: %d entries", entries), []row{
		{"Write them", timed(func() error { return fill(root, entries) })},
		{"`ddc status`", command(strconv.Itoa(entries), "status")},
		{"`ddc status --verify`", command("ready", "status", "--verify")},
		{"`ddc gc`, with nothing to do", command("entries: 0", "gc")},
		{"`ddc gc`, of half", command("Freed", "gc", "--max-size", strconv.Itoa(entries*750))},
		{"Begin, stage and commit a generation of 2,000 assets", timed(func() error { return commitGeneration(w.path("scratch", "project"), 2000) })},
	})
}
