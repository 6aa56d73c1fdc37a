package config

import (
	"errors"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Rule gives import settings to the sources whose paths match a glob. A sidecar's own settings win over it.
type Rule struct {
	// Match is relative to the project. In it, * stands for part of a name, and ** for any number of folders.
	Match string
	// Settings holds values that marshal as JSON. One that is nil takes back what an earlier rule has set.
	Settings map[string]any
}

// A Profile is a named set of further rules, for one way of shipping a game.
type Profile struct {
	// Extends names a profile whose rules come before these.
	Extends string
	Rules   []Rule
	// Out is the output folder of its builds, if it has one of its own.
	Out string
}

// readRules reads a list of rules.
func readRules(c *pack.Checker, list jsondoc.Value) (rules []Rule) {
	c.Array(list)
	for _, item := range list.Items() {
		if !c.Closed(item, "match", "settings") {
			continue
		}
		rule := Rule{Match: c.Text(item.Get("match")), Settings: map[string]any{}}
		if err := CheckGlob(rule.Match); err != nil && rule.Match != "" {
			c.Fail(item.Get("match"), `a glob such as "assets/ui/**"`, err.Error())
		}
		settings := item.Get("settings")
		c.Object(settings)
		setting.CheckNames(c, settings)
		for name, value := range settings.Members() {
			rule.Settings[strings.Clone(name)] = jsontext.Value(value.JSON())
		}
		rules = append(rules, rule)
	}
	return rules
}

// CheckGlob says why a rule's pattern could never match as its author means.
func CheckGlob(pattern string) error {
	switch {
	case strings.Contains(pattern, `\`):
		return errors.New("write / between folders, on every system")
	case strings.HasPrefix(pattern, "/") || len(pattern) > 1 && pattern[1] == ':':
		return errors.New("write the path from the project's folder")
	case !doublestar.ValidatePattern(pattern):
		return errors.New("close each [ and {")
	default:
		return nil
	}
}

func readProfiles(c *pack.Checker, object jsondoc.Value) map[string]Profile {
	c.Object(object)
	profiles := map[string]Profile{}
	for name, item := range object.Members() {
		if !c.Closed(item, "rules", "extends", "out") {
			continue
		}
		profile := Profile{Extends: c.OptionalText(item.Get("extends")), Out: c.OptionalText(item.Get("out"))}
		if rules := item.Get("rules"); rules.Exists() {
			profile.Rules = readRules(c, rules)
		}
		profiles[name] = profile
	}
	return profiles
}
