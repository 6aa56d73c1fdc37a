package worker

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/pack"
)

const sameRelease = "the rules and the packcook binary must be of one release"

// arguments are those of one action. A "path" is a file's place in the project, which is the same under the command.
// A "file" is Bazel's own name for it, which may lie in an output directory or another repository.
type arguments struct {
	step     string
	operands []string
	// These three are the rule's attributes. Where one is empty, packcook.json decides.
	target        pack.Target
	base, profile string
	// configs are the files packcook.json and package.json. A cook gets only its part of the first, from settings.
	configs []string

	// Each source input has a path and a file, at the same position.
	paths, files []string
	// Each declaration, by its path, has a closure file at the same position. A cook may have none.
	declarations, closures []string
	// Each other cook that a cook may read has a manifest file and a tree, at the same position.
	otherManifests, otherTrees []string
	// amongTests has the declarations that lie in a folder of tests, which not every target cooks.
	amongTests []string
	// absent has the paths that the rule declares not to exist.
	absent []string
	// shaders has the paths that every script's closure gets, since only its build tells which its materials use.
	shaders []string

	// js names the executor of scripts, and node is the file of Node.js.
	js, node string
	// plugins has their paths, and pluginFiles the files of all their code.
	plugins, pluginFiles []string

	// These three serve to word a line for the BUILD file: the project's folder in the repository, the label of the
	// rule, and that of the cook's declaration.
	project, rule, label string

	// The rest are outputs. out is a tree for cook and finalize, and a file for the steps that export.
	out, manifest, index, warnings, unused string
	// cookSettings and scriptSettings are the two outputs of the step settings.
	cookSettings, scriptSettings string
}

func parseArguments(args []string, log io.Writer) (*arguments, error) {
	a := new(arguments)
	var target string
	texts := map[string]*string{
		"target":   &target,
		"base":     &a.base,
		"profile":  &a.profile,
		"js":       &a.js,
		"node":     &a.node,
		"project":  &a.project,
		"rule":     &a.rule,
		"label":    &a.label,
		"out":      &a.out,
		"manifest": &a.manifest,
		"index":    &a.index,
		"warnings": &a.warnings,
		"unused":   &a.unused,

		"cook-settings":   &a.cookSettings,
		"script-settings": &a.scriptSettings,
	}
	lists := map[string]*[]string{
		"config":        &a.configs,
		"path":          &a.paths,
		"file":          &a.files,
		"declaration":   &a.declarations,
		"closure":       &a.closures,
		"read-manifest": &a.otherManifests,
		"read-tree":     &a.otherTrees,
		"among-tests":   &a.amongTests,
		"absent":        &a.absent,
		"shader":        &a.shaders,
		"plugin":        &a.plugins,
		"plugin-file":   &a.pluginFiles,
	}
	flags := pflag.NewFlagSet("action", pflag.ContinueOnError)
	flags.SetOutput(log)
	for name, text := range texts {
		flags.StringVar(text, name, "", "")
	}
	for name, list := range lists {
		flags.StringArrayVar(list, name, nil, "")
	}
	if err := flags.Parse(args); err != nil {
		return nil, fmt.Errorf("%w; %s", err, sameRelease)
	}
	if flags.NArg() == 0 || len(a.paths) != len(a.files) || len(a.otherManifests) != len(a.otherTrees) {
		return nil, errors.New("an action needs a step, a --path for each --file, and a tree for each manifest")
	}
	a.step = flags.Arg(0)
	a.operands = flags.Args()[1:]

	if target == "" {
		return a, nil
	}
	var err error
	a.target, err = pack.ParseTarget(target)
	return a, err
}
