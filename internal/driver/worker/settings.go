package worker

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/policy"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// No cook has packcook.json as an input, or else every edit of that file would change every key. A cook gets the few
// members that apply to all cooks from the step settings, and what the rules give its own source from its closure file.

var (
	// cookMembers are the members of packcook.json that any cook depends on, besides the target.
	cookMembers = []string{"loaderFeatures"}
	// scriptMembers are those that a cook depends on if it may run a script or a plugin.
	scriptMembers = slices.Concat(cookMembers, []string{"base", "scriptMemory", "scriptTimeout"})
)

// configFiles returns the rule's `config`. The project's settings may have any file name but package.json.
func (t *task) configFiles() sources {
	files := sources{}
	for _, file := range t.args.configs {
		name := config.File
		if path.Base(file) == config.PackageFile {
			name = config.PackageFile
		}
		files[name] = func() ([]byte, error) { return t.disk.read(file) }
	}
	return files
}

// readConfig parses the rule's `config`. An attribute of the rule wins over it, as a flag of the command does.
func (t *task) readConfig() (config.Config, error) {
	parsed, diagnostics := config.Parse(t.configFiles())
	if diagnostics.Blocked() {
		return parsed, errors.New(diagnostics.Text())
	}
	parsed.Target = cmp.Or(t.args.target, parsed.Target, pack.Current)
	parsed.Base = cmp.Or(t.args.base, parsed.Base)
	parsed.Profile = cmp.Or(t.args.profile, parsed.Profile)
	return parsed, nil
}

// policy returns the project's rules, and then those of its profile.
func (t *task) policy() (*policy.Policy, error) {
	rules, err := policy.New(t.config.Options)
	if err != nil {
		return nil, errors.New(pack.Diagnostics{pack.Diagnose(err)}.Text())
	}
	return rules, nil
}

// settings is PackSettings. It writes two excerpts of packcook.json, which most edits of that file leave the same.
func (t *task) settings() error {
	file, err := source.Declared(t.configFiles(), nil, nil).Load(config.File)
	if err != nil {
		return err
	}
	root, err := jsondoc.Parse(file.Data)
	if err != nil {
		return err
	}
	return errors.Join(
		t.disk.write(t.args.cookSettings, excerpt(root, t.config.Target, cookMembers)),
		t.disk.write(t.args.scriptSettings, excerpt(root, t.config.Target, scriptMembers)),
	)
}

// excerpt returns a packcook.json that has a target, and some members of another such file.
func excerpt(root jsondoc.Value, target pack.Target, names []string) []byte {
	members := []string{`"target":` + jsondoc.Quote(string(target))}
	for _, name := range names {
		if value := root.Get(name); value.Exists() {
			members = append(members, jsondoc.Quote(name)+":"+value.JSON())
		}
	}
	return []byte("{" + strings.Join(members, ",") + "}\n")
}

// isSkipped reports whether the command's scan would pass over a declaration. The rules cannot always tell, since that
// depends on the target, which packcook.json may choose.
func (t *task) isSkipped(declaration string) bool {
	return slices.Contains(t.args.amongTests, declaration) && source.Skipped("__tests__", t.config.Target)
}
