package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"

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
	build := func(text string, flags ...string) trial {
		args := []string{"build", "--project", project, "--out", w.scratch("out"), "--build-cache-root", w.scratch("cache")}
		return func() (sample, error) {
			defer os.RemoveAll(w.scratch())
			return w.expecting(text, append(args, flags...)...)()
		}
	}
	upload := func() (sample, error) {
		// The last round's results would be hits. If they stay, the build does not print what is expected.
		_ = os.RemoveAll(w.path("nginx", "data", "ac"))
		return build(" 0 cached)", "--remote-cache", url, "--remote-upload")()
	}
	return w.timeRows("`remote`: `textures`, with an empty local cache", []row{
		{name: "Cook", run: build(" 0 cached)")},
		{name: "Cook and upload", run: upload},
		{name: "Fetch", run: build("(0 cooked", "--remote-cache", url, "--remote-timeout", "10m")},
	})
}

func smallEntry(version, i int) ddc.Entry {
	return ddc.Entry{
		Key:      ddc.NewKey(strconv.Itoa(version), strconv.Itoa(i)),
		Manifest: make([]byte, 200),
		Files:    []pack.File{pack.NewFile(fmt.Appendf(nil, "%1000d", i), ".bin")},
	}
}

func fill(root string, entries int) error {
	store, err := ddc.Open(root)
	if err != nil {
		return err
	}
	defer store.Close()
	const perSegment = 100
	for first := 0; first < entries; first += perSegment {
		var batch []ddc.Entry
		for i := first; i < min(first+perSegment, entries); i++ {
			batch = append(batch, smallEntry(0, i))
		}
		if _, err := store.Write(batch...); err != nil {
			return err
		}
	}
	return nil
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
	entries := cmp.Or(*count, 100_000)
	root := w.scratch("cache")
	command := func(text string, args ...string) trial {
		return w.expecting(text, slices.Concat([]string{"ddc"}, args, []string{"--build-cache-root", root})...)
	}
	commit := timed(func() error { return commitGeneration(w.scratch("project"), 2000) })
	return w.timeRows(fmt.Sprintf("`ddc`: %d entries", entries), []row{
		{name: "Write them", run: timed(func() error { return fill(root, entries) })},
		{name: "`ddc status`", run: command(strconv.Itoa(entries), "status")},
		{name: "`ddc status --verify`", run: command("ready", "status", "--verify")},
		{name: "`ddc gc`, with nothing to do", run: command("entries: 0", "gc")},
		{name: "`ddc gc`, of half", run: command("Freed", "gc", "--max-size", strconv.Itoa(entries*750))},
		{name: "Begin, stage and commit a generation of 2,000 assets", run: commit},
	})
}
