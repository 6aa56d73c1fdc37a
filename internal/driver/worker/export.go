package worker

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/report"
)

// export opens the release whose folder is the step's operand, and hands it to write.
func (t *task) export(ctx context.Context, write func(context.Context, *release.Release) error) error {
	if len(t.args.operands) != 1 {
		return errors.New("the step " + t.args.step + " takes one folder")
	}
	opened, err := release.Open(ctx, t.disk.locate(t.args.operands[0]))
	if err != nil {
		return err
	}
	defer opened.Close()
	return write(ctx, opened)
}

// archive is PackArchive. It refuses a release that is not whole.
func (t *task) archive(ctx context.Context, r *release.Release) error {
	diagnostics, err := r.Verify(ctx, t.config.ExternalGUIDs)
	if err != nil {
		return err
	}
	if diagnostics.Blocked() {
		return errors.New(diagnostics.Text())
	}
	return t.disk.stream(t.args.out, func(w io.Writer) error { return r.Archive(ctx, w) })
}

// report is PackReport.
func (t *task) report(ctx context.Context, r *release.Release) error {
	return t.disk.stream(t.args.out, func(w io.Writer) error {
		_, err := report.Write(ctx, w, r, release.Policy{External: t.config.ExternalGUIDs})
		return err
	})
}

// receipts is PackReceipts. It writes a JSON array, in the order of the GUIDs.
func (t *task) receipts(ctx context.Context) error {
	manifests, err := t.readManifests(ctx, t.args.operands)
	if err != nil {
		return err
	}
	declarations := make([]link.Declaration, len(manifests))
	for i, m := range manifests {
		if m.Diagnostics.Blocked() {
			return errors.New(m.Diagnostics.In(m.Path).Text())
		}
		declarations[i] = m.Declaration
	}
	// A receipt has the digest of its body, which folding may change.
	link.Finalize(declarations, pass.LinkOptions(t.config.Options), nil)
	var receipts []string
	for _, linked := range declarations {
		receipts = append(receipts, linked.Receipts()...)
	}
	slices.Sort(receipts) // Each starts with its GUID.
	return t.disk.write(t.args.out, []byte("[\n"+strings.Join(receipts, ",\n")+"\n]\n"))
}
