package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/pack"
)

// finalize is PackFinalize. It reads manifests only, so a remote build downloads no blob for it.
func (a *action) finalize(ctx context.Context, target pack.Target, files []string) error {
	if err := a.checkSettings(target); err != nil {
		return err
	}
	manifests, err := a.readManifests(ctx, files)
	if err != nil {
		return err
	}
	options := link.Options{Target: target, Base: cmp.Or(a.base, a.settings.Base), ExternalGUIDs: a.settings.ExternalGUIDs}
	packages, err := place(manifests, options.Base)
	if err != nil {
		return err
	}
	generation := link.Finalize(packages, options, func(misses []link.Miss) pack.Diagnostics { return explainMisses(manifests, misses) })
	if generation.Authority == catalog.Degraded {
		return errors.New(generation.Diagnostics.Text())
	}
	warnings := generation.Diagnostics.Text()
	fmt.Fprint(a.log, warnings)
	return errors.Join(a.write(a.warnings, []byte(warnings)), a.writeTree(generation.Builtins),
		a.stream(a.index, func(w io.Writer) error { return catalog.WriteIndex(w, generation.Entries) }))
}

// checkSettings refuses a packcook.json under which the command would give other bytes.
func (a *action) checkSettings(target pack.Target) error {
	switch settings := a.settings; {
	case settings.Target != "" && settings.Target != target:
		return fmt.Errorf("%s asks for the target %s, but the cooks ran for %s: add target = %q to the pack rule", config.File, settings.Target, target, settings.Target)
	case len(settings.Runtime.Plugins) > len(a.plugins):
		return fmt.Errorf("%s names plugins that the cooks did not have: add them to plugins in the pack rule, with node", config.File)
	case settings.Runtime.UseNode && a.js != "node":
		return fmt.Errorf("%s asks for Node, but the scripts ran without it: add js = \"node\" and node to the pack rule", config.File)
	}
	return nil
}

// place orders the packages as a scan would. Two repositories may have a
// declaration at one path; the repeats are numbered, as in rules/private/pack.bzl.
func place(manifests []manifestFile, base string) ([]link.Declaration, error) {
	packages, seen := make([]link.Declaration, len(manifests)), make(map[string]int, len(manifests))
	for i, m := range manifests {
		packages[i] = m.Declaration
		if seen[m.Folder]++; seen[m.Folder] > 1 {
			packages[i].Folder += fmt.Sprint("-", seen[m.Folder])
			packages[i].Path += " of " + ruleName(m.rule)
		}
		knowsURL := slices.ContainsFunc(m.Inputs.Reads, func(read cooked.Read) bool { return read.Kind == cooked.ReadLocation })
		if knowsURL && (m.base != base || seen[m.Folder] > 1) {
			return nil, fmt.Errorf("%s holds its own URL: give %s base = %q, and the file a path that no other library has", m.Path, ruleName(m.rule), base)
		}
	}
	slices.SortStableFunc(packages, func(a, b link.Declaration) int { return strings.Compare(a.Path, b.Path) })
	return packages, nil
}
