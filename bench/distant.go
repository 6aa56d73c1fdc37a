package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"

	"github.com/packcook/packcook/internal/testkit/cacheserver"
)

// latency is what the distant case adds to each round trip.
const latency = 50 * time.Millisecond

// benchmarkDistant times fresh machines that build real art with the profile web, beside a cache that is far away.
func (w workspace) benchmarkDistant() error {
	project, err := w.importArt(*art...)
	if err != nil {
		return err
	}
	var columns []column
	for _, scheme := range []string{"grpc", "http"} {
		server := cacheserver.New()
		near, far := cacheserver.Listen(), cacheserver.Listen()
		_, stop := server.Serve(far, scheme, nil)
		go cacheserver.Delay(near, far.Addr().String(), latency)
		rows := w.distantRows(project, server, scheme+"://"+near.Addr().String())
		samples, err := w.sampleRows(rows)
		stop()
		if err = errors.Join(err, near.Close()); err != nil {
			return err
		}
		columns = append(columns, column{title: "`" + scheme + "`", rows: rows, samples: samples})
	}
	printColumns(fmt.Sprintf("`distant`: real art with `web`, and %s of latency", latency), columns)
	return nil
}

func (w workspace) distantRows(project string, server *cacheserver.Server, url string) []row {
	again := func(text string, flags ...string) trial {
		args := []string{"build", "--project", project, "--profile", "web"}
		places := []string{"--out", w.scratch("out"), "--build-cache-root", w.scratch("cache")}
		return w.expecting(text, slices.Concat(args, places, flags)...)
	}
	fresh := func(text string, flags ...string) trial {
		return func() (sample, error) {
			if err := os.RemoveAll(w.scratch()); err != nil {
				return sample{}, err
			}
			return again(text, flags...)()
		}
	}
	emptied := func(run trial) trial {
		return func() (sample, error) {
			server.Tamper(func(blobs map[string][]byte, results map[string]*repb.ActionResult) {
				clear(blobs)
				clear(results)
			})
			return run()
		}
	}
	const cooked, fetched, oneCore, upload = " 0 cached)", " remote)", "--jobs=1", "--remote-upload"
	remote := "--remote-cache=" + url
	return []row{
		{name: "One core, with no cache", run: fresh(cooked, oneCore)},
		{name: "One core, with an empty cache", run: emptied(fresh(cooked, oneCore, remote))},
		{name: "One core, uploading to it", run: fresh(cooked, oneCore, remote, upload)},
		{name: "One core, with a full cache", run: fresh(fetched, oneCore, remote)},
		{name: "All cores, with no cache", run: fresh(cooked)},
		{name: "All cores, with an empty cache", run: emptied(fresh(cooked, remote))},
		{name: "Then an upload of all that", run: again("(0 cooked", remote, upload)},
		{name: "Then an upload with nothing lacking", run: again("sent 0 (0 B).", remote, upload)},
	}
}
