// Package policy works out the import settings of each source from a project's rules and its profile.
//
// A sidecar holds facts about the art, and policy belongs to the project. So the project's rules come first, in their
// order, then those of the profile, and the sidecar last. A later value replaces an earlier one, except that of several
// size limits the smallest holds. Only what is left of the rules after the sidecar enters a cook's key, so profiles
// share each cook for which they come to the same settings.
package policy

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Policy is the rules of one build, in their order. It never changes. The nil Policy has none.
type Policy struct{ rules []rule }

type rule struct {
	match    string
	settings []Setting
	// from names the rule for people, and isOwn says that the project wrote it.
	from  string
	isOwn bool
}

// New returns the policy of some options, or nil if they have no rule. The error is a *pack.Diagnostic.
func New(options config.Options) (*Policy, error) {
	p := new(Policy)
	if err := p.add(options.Rules, "rules"); err != nil {
		return nil, err
	}
	if err := p.addProfile(options, options.Profile, nil); err != nil || len(p.rules) == 0 {
		return nil, err
	}
	return p, nil
}

// addProfile adds the rules of a profile after those of the one that it extends. A project's profile that has the name
// of a built-in one adds to it. descendants are the profiles that have led here.
func (p *Policy) addProfile(options config.Options, name string, descendants []string) error {
	if name == "" {
		return nil
	}
	stock, isStock := builtIn[name]
	own, isOwn := options.Profiles[name]
	chain := append(slices.Clip(descendants), name)
	switch {
	case slices.Contains(descendants, name):
		return fault("profiles that extend each other", "the profiles extend each other: "+strings.Join(chain, " → "))
	case !isStock && !isOwn:
		known := slices.AppendSeq(slices.Collect(maps.Keys(builtIn)), maps.Keys(options.Profiles))
		slices.Sort(known)
		return fault(strconv.Quote(name),
			fmt.Sprintf("there is no profile %q; it must be %s", name, wording.Alternatives(slices.Compact(known))))
	}
	if err := p.addProfile(options, cmp.Or(own.Extends, stock.Extends), chain); err != nil {
		return err
	}
	for _, each := range stock.Rules {
		if err := p.addRule(each, rule{from: "the profile " + name}); err != nil {
			return err
		}
	}
	return p.add(own.Rules, "profiles."+name+".rules")
}

// add adds rules of the project's own, which lie at a place in its settings.
func (p *Policy) add(rules []config.Rule, place string) error {
	for i, each := range rules {
		if err := p.addRule(each, rule{from: fmt.Sprintf("%s[%d]", place, i), isOwn: true}); err != nil {
			return err
		}
	}
	return nil
}

func (p *Policy) addRule(given config.Rule, added rule) error {
	if err := config.CheckGlob(given.Match); err != nil {
		return fault(strconv.Quote(given.Match), fmt.Sprintf("%s has the glob %q: %v", added.from, given.Match, err))
	}
	// Paths are clean and in NFC, and a folder's name stands for all that is in it.
	added.match = norm.NFC.String(path.Clean(given.Match))
	settings, err := jsondoc.From(given.Settings)
	if err != nil {
		return fault("settings that are not JSON", fmt.Sprintf("the settings of %s are not JSON: %v", added.from, err))
	}
	added.settings = settingsOf(settings, added.from)
	p.rules = append(p.rules, added)
	return nil
}

func fault(actual, message string) error {
	d := pack.Fault(diag.ConfigInvalid, "the rules and profiles", "ones that can be applied", actual,
		"correct "+config.File+" or --profile; docs/profiles.md describes them")
	return d.Saying("%s", message)
}

// matches reports whether a rule is for a source, or for a folder that it lies in.
func (r *rule) matches(sourcePath string) bool {
	return doublestar.MatchUnvalidated(r.match, sourcePath) || doublestar.MatchUnvalidated(r.match+"/**", sourcePath)
}

// Offer returns what the rules give the source at a path, sorted by name.
func (p *Policy) Offer(sourcePath string) (offered []Setting) {
	if p == nil {
		return nil
	}
	for i := range p.rules {
		if p.rules[i].matches(sourcePath) {
			offered = override(offered, p.rules[i].settings)
		}
	}
	return offered
}

// Idle tells of the project's own rules that match none of some sources, which is usually a slip in the glob.
func (p *Policy) Idle(sourcePaths iter.Seq[string]) (diagnostics pack.Diagnostics) {
	if p == nil {
		return nil
	}
	for _, r := range p.rules {
		if !r.isOwn || r.matchesAny(sourcePaths) {
			continue
		}
		d := pack.Fault(diag.ConfigInvalid, r.from, "a glob that matches some source", strconv.Quote(r.match),
			`a glob starts at the project's folder, so write "**/*.png" for every PNG`)
		d.Severity = pack.Info
		diagnostics = append(diagnostics, d.Saying("%s has the glob %q, which matches no source", r.from, r.match))
	}
	return diagnostics.In(config.File)
}

func (r *rule) matchesAny(sourcePaths iter.Seq[string]) bool {
	for sourcePath := range sourcePaths {
		if r.matches(sourcePath) {
			return true
		}
	}
	return false
}
