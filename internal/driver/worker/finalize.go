package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/pack"
)

// finalize is PackFinalize. It reads only manifests, so a remote build downloads no artifact for it.
func (t *task) finalize(ctx context.Context) error {
	if err := t.checkConfig(); err != nil {
		return err
	}
	manifests, err := t.readManifests(ctx, t.args.operands)
	if err != nil {
		return err
	}
	if err := t.checkTargets(manifests); err != nil {
		return err
	}
	declarations, err := arrange(manifests, t.config.Base)
	if err != nil {
		return err
	}
	explain := func(misses []link.Miss) pack.Diagnostics { return explainMisses(manifests, misses) }
	generation := link.Finalize(declarations, pass.LinkOptions(t.config.Options), explain)
	if generation.Authority == catalog.Degraded {
		return errors.New(generation.Diagnostics.Text())
	}

	warnings := generation.Diagnostics.Text()
	fmt.Fprint(t.log, warnings)
	return errors.Join(
		t.disk.write(t.args.warnings, []byte(warnings)),
		t.disk.writeTree(t.args.out, generation.Files),
		t.disk.stream(t.args.index, generation.WriteIndex),
	)
}

// checkConfig refuses a packcook.json under which the command would give other bytes than the rule has.
func (t *task) checkConfig() error {
	disagreement := func(problem, addition string) error {
		return fmt.Errorf("%s %s: add %s", config.File, problem, addition)
	}
	switch {
	case len(t.config.Runtime.Plugins) > len(t.args.plugins):
		return disagreement("names plugins that the cooks did not have", "them to plugins in the pack rule, with node")
	case t.config.Runtime.UseNode && t.args.js != "node":
		return disagreement("asks for Node, but the scripts ran without it", `js = "node" and node to the pack rule`)
	}
	_, err := t.policy() // A target with no sidecar has had no inventory to refuse an unknown profile.
	return err
}

// checkTargets refuses a dep that has chosen another engine target, which it can only if this rule names none.
// It also refuses one that needs a later loader than this rule does.
func (t *task) checkTargets(manifests []manifestFile) error {
	for _, m := range manifests {
		if cookedFor := m.Inputs.Target; cookedFor != t.config.Target {
			const message = "%s is cooked for %s, but the pack that ships it is for %s: give that pack a target"
			return fmt.Errorf(message, ruleName(m.rule), cookedFor, t.config.Target)
		}
		if extra := m.Inputs.Features &^ t.config.LoaderFeatures; extra != 0 {
			const message = "%s is cooked with the loader features %s, but the pack that ships it is not: give both one config"
			return fmt.Errorf(message, ruleName(m.rule), extra)
		}
	}
	return nil
}

// arrange puts the declarations in the order of a scan. Two repositories may each have one at the same path, so a
// repeat is named with its rule.
func arrange(manifests []manifestFile, base string) ([]link.Declaration, error) {
	declarations := make([]link.Declaration, len(manifests))
	seen := make(map[string]bool, len(manifests))
	for i, m := range manifests {
		declarations[i] = m.Declaration
		if seen[m.Path] {
			declarations[i].Path += " of " + ruleName(m.rule)
		}
		seen[m.Path] = true
		if holdsOwnURL(m.Manifest) && m.base != base {
			return nil, fmt.Errorf("%s holds its own URL: give %s base = %q", m.Path, ruleName(m.rule), base)
		}
	}
	slices.SortStableFunc(declarations, func(a, b link.Declaration) int { return strings.Compare(a.Path, b.Path) })
	return declarations, nil
}

func holdsOwnURL(manifest *cooked.Manifest) bool {
	isLocation := func(read cooked.Read) bool { return read.Kind == cooked.ReadLocation }
	return slices.ContainsFunc(manifest.Inputs.Reads, isLocation)
}
