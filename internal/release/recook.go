package release

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// recook cooks a project with no cache, and names the first thing in each asset that differs from the release.
func (r *Release) recook(ctx context.Context, project Project) (pack.Diagnostics, error) {
	dir, err := os.MkdirTemp("", "packcook-recook-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	options := r.comparable(project.Options)
	options.Out = filepath.Join(dir, "dist")
	options.BuildCacheRoot = ""
	options.RemoteCache = ""
	options.Precompress = false
	result, err := project.Build(ctx, options)
	if err != nil {
		return nil, err
	}
	if result.Diagnostics.Blocked() {
		return result.Diagnostics, nil
	}
	cold, err := Open(ctx, options.Out)
	if err != nil {
		return nil, err
	}
	if err := cold.Load(ctx); err != nil {
		return nil, err
	}
	return r.differencesFrom(cold), nil
}

func (r *Release) differencesFrom(cold *Release) (diagnostics pack.Diagnostics) {
	differs := func(a *Asset, expected, actual string) {
		hint := "if its source is unchanged, a producer is not deterministic or a cache is poisoned: " +
			"build with --no-cache"
		fault := pack.Fault(diag.RecookDiffers, a.subject(), expected+", as a cold cook gives", actual, hint)
		diagnostics = append(diagnostics, fault.At(a.SourcePath, pack.Position{}))
	}
	for _, want := range cold.Assets {
		got := r.byGUID[want.GUID]
		if got == nil {
			differs(want, "a row", "none")
			continue
		}
		if r.load(got.body) != nil {
			continue // Verify reports a damaged body
		}
		if d := firstDifference(want.content, got.content); d != nil {
			differs(got, d.want.Describe()+" at "+d.field(), d.got.Describe())
		}
	}
	for _, got := range r.Assets {
		if cold.byGUID[got.GUID] == nil {
			differs(got, "no row", "one")
		}
	}
	return diagnostics
}

// A difference is one place in two documents. Either value may be absent.
type difference struct{ want, got jsondoc.Value }

// field returns the path of the place within its asset.
func (d *difference) field() string {
	inBody := cmp.Or(d.want.Path(), d.got.Path())
	if _, inAsset, nested := strings.Cut(inBody, "."); nested {
		return inAsset
	}
	return inBody
}

// firstDifference returns nil for values that are equal, in whatever order their members are written.
func firstDifference(want, got jsondoc.Value) *difference {
	switch {
	case want.Type() != got.Type():
	case want.JSON() == got.JSON():
		return nil
	case want.Type() == jsondoc.Object:
		return firstDifferentMember(want, got)
	case want.Type() == jsondoc.Array && want.Len() == got.Len():
		return firstDifferentItem(want, got)
	}
	return &difference{want: want, got: got}
}

func firstDifferentMember(want, got jsondoc.Value) *difference {
	for _, object := range []jsondoc.Value{want, got} {
		for name := range object.Members() {
			if d := firstDifference(want.Get(name), got.Get(name)); d != nil {
				return d
			}
		}
	}
	return nil
}

func firstDifferentItem(want, got jsondoc.Value) *difference {
	var gotItems []jsondoc.Value
	for _, item := range got.Items() {
		gotItems = append(gotItems, item)
	}
	for i, item := range want.Items() {
		if d := firstDifference(item, gotItems[i]); d != nil {
			return d
		}
	}
	return nil
}
