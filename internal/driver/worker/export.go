package worker

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/report"
)

// export is PackArchive and PackReport. They read only what the index names, and so nothing that an earlier build left behind.
func (a *action) export(ctx context.Context, step, index string) error {
	r, err := release.Open(ctx, filepath.Join(a.sandbox, index))
	if err != nil {
		return err
	}
	defer r.Close()
	if step == "report" {
		return a.stream(a.out, func(w io.Writer) error { return report.Write(ctx, w, r, nil) })
	}
	if diagnostics, err := r.Verify(ctx, a.settings.ExternalGUIDs); err != nil {
		return err
	} else if diagnostics.Blocked() {
		return errors.New(diagnostics.Text())
	}
	return a.stream(a.out, func(w io.Writer) error { return r.Archive(ctx, w) })
}

// receipts is PackReceipts. It writes a JSON array, in the order of the GUIDs.
func (a *action) receipts(ctx context.Context, files []string) error {
	manifests, err := a.readManifests(ctx, files)
	if err != nil {
		return err
	}
	var receipts []string
	for _, m := range manifests {
		if m.Diagnostics.Blocked() {
			return errors.New(m.Diagnostics.In(m.Path).Text())
		}
		receipts = append(receipts, m.Receipts()...)
	}
	slices.Sort(receipts)
	return a.write(a.out, []byte("[\n"+strings.Join(receipts, ",\n")+"\n]\n"))
}
