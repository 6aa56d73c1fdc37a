package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/pack"
)

const outputFolder = "bazel-out/"

// An action is one run of a step.
type action struct {
	*shared
	sandbox  string            // what Bazel's paths are relative to; a worker never changes directory
	declared map[string]string // the inputs' digests, by unconfigured path; nil outside a worker, where only the arguments name inputs
	log      io.Writer
	// unread is a failed read. It is no fault of the content, so it must fail the action and not be cached.
	unread atomic.Pointer[error]
	used   sync.Map // the files that it has read

	settings config.Config // from configs

	// The arguments. rules/private/actions.bzl writes them.
	target, base               string
	declarations, closures     []string // paths in the project, and the closure file of each
	otherManifests, otherTrees []string // the outputs of the cooks that this one may read
	js, node                   string
	plugins                    []string // their paths in the project
	shaders                    []string // the paths that every script gets, since only its build tells which its materials use
	pluginFiles                []string // those of files that are the plugins' code
	paths, files               []string // each input's path in the project, and Bazel's for it
	project                    string   // its folder in the repository
	rule, label                string   // the labels of the rule and of the cook's declaration
	unused                     string
	manifest                   string
	out                        string
	index                      string
	warnings                   string
	configs                    []string
}

func (a *action) run(ctx context.Context, args []string) error {
	flags := pflag.NewFlagSet("action", pflag.ContinueOnError)
	flags.SetOutput(a.log)
	for name, value := range map[string]*string{
		"project": &a.project, "rule": &a.rule, "label": &a.label, "unused": &a.unused, "target": &a.target, "base": &a.base,
		"js": &a.js, "node": &a.node, "manifest": &a.manifest, "out": &a.out, "index": &a.index, "warnings": &a.warnings,
	} {
		flags.StringVar(value, name, "", "")
	}
	for name, list := range map[string]*[]string{
		"path": &a.paths, "file": &a.files, "config": &a.configs, "declaration": &a.declarations, "closure": &a.closures,
		"read-manifest": &a.otherManifests, "read-tree": &a.otherTrees, "shader": &a.shaders, "plugin": &a.plugins, "plugin-file": &a.pluginFiles,
	} {
		flags.StringArrayVar(list, name, nil, "")
	}
	if err := flags.Parse(args); err != nil {
		return fmt.Errorf("%w; the rules and the packcook binary must be of one release", err)
	}
	if len(a.paths) != len(a.files) {
		return errors.New("each --file needs a --path")
	}
	target, err := pack.ParseTarget(a.target)
	if err != nil {
		return err
	}
	if a.settings, err = a.config(); err != nil {
		return err
	}
	switch step := flags.Arg(0); step {
	case "inventory":
		return a.inventory(ctx, target)
	case "cook":
		return a.cook(ctx, target)
	case "finalize":
		return a.finalize(ctx, target, flags.Args()[1:])
	case "receipts":
		return a.receipts(ctx, flags.Args()[1:])
	case "archive", "report":
		return a.export(ctx, step, flags.Arg(1))
	default:
		return fmt.Errorf("unknown step %q; the rules and the packcook binary must be of one release", step)
	}
}

// read refuses a file that Bazel does not know as an input. Workers run with
// no sandbox by default, so nothing else would.
func (a *action) read(file string) (data []byte, err error) {
	if _, ok := a.declared[unconfigured(file)]; a.declared != nil && !ok {
		err = fmt.Errorf("%s is not a declared input of this action", file)
	} else {
		data, err = os.ReadFile(filepath.Join(a.sandbox, file))
	}
	if a.unused != "" {
		a.used.Store(file, true)
	}
	if err != nil {
		a.unread.Store(&err)
	}
	return data, err
}

// unconfigured drops the configuration from an output's path. With path mapping, Bazel spells it one way in the arguments and another in the inputs.
func unconfigured(file string) string {
	if rest, generated := strings.CutPrefix(file, outputFolder); generated {
		_, rest, _ = strings.Cut(rest, "/")
		return outputFolder + rest
	}
	return file
}

// inputs returns the action's source files by their paths in the project.
func (a *action) inputs() map[string]func() ([]byte, error) {
	files := make(map[string]func() ([]byte, error), len(a.files))
	for i, file := range a.files {
		files[a.paths[i]] = func() ([]byte, error) { return a.read(file) }
	}
	return files
}

func (a *action) config() (config.Config, error) {
	files := map[string]func() ([]byte, error){}
	for _, file := range a.configs {
		name := config.File
		if path.Base(file) == config.PackageFile {
			name = config.PackageFile
		}
		files[name] = func() ([]byte, error) { return a.read(file) }
	}
	settings, diagnostics := config.Parse(files)
	if diagnostics.Blocked() {
		return settings, errors.New(diagnostics.Text())
	}
	return settings, nil
}

func (a *action) write(file string, data []byte) error {
	return os.WriteFile(filepath.Join(a.sandbox, file), data, 0o666)
}

func (a *action) stream(file string, write func(io.Writer) error) error {
	out, err := os.Create(filepath.Join(a.sandbox, file))
	if err != nil {
		return err
	}
	return errors.Join(write(out), out.Close())
}

// writeTree fills the action's tree artifact, which exists even when it is empty.
func (a *action) writeTree(files []pack.File) error {
	err := os.MkdirAll(filepath.Join(a.sandbox, a.out), 0o777)
	for i := 0; i < len(files) && err == nil; i++ {
		err = a.write(path.Join(a.out, files[i].Name), files[i].Data)
	}
	return err
}
