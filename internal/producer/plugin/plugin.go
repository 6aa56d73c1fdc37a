// Package plugin runs a project's own importers and cookers in other processes,
// over the protocol of docs/plugins.md.
package plugin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A Description is what a plugin offers.
type Description struct {
	Importers, Cookers []string
	// Identity changes with the plugin's code. Without one, its results are not cached.
	Identity string
	// Parts has the identities that a host's importers and cookers give themselves, by "import KEY" and "cook KEY".
	Parts map[string]string
}

// A runner is where a plugin's code runs.
type runner interface {
	Ask(ctx context.Context, request *authored.Object, answer js.Answerer) (last *authored.Object, printed string, err error)
	Close()
}

// A Plugin is one entry of `plugins`.
type Plugin struct {
	name    string
	options Options
	runner  runner
	missing error // of Node
	node    string
	// session stands in for the identity of a host's code, which cannot change while it runs.
	session string
	code    sync.Map // for Code
}

type hosted struct{ host *js.Host }

func (h hosted) Ask(ctx context.Context, request *authored.Object, answer js.Answerer) (*authored.Object, string, error) {
	last, err := h.host.Ask(ctx, request, answer)
	return last, "", err
}

func (hosted) Close() {}

// Hosted returns the importers and cookers that run inside a host.
func Hosted(host *js.Host, options Options) *Plugin {
	return &Plugin{name: "given to pluginPack", options: options, runner: hosted{host: host}, session: rand.Text()}
}

// Code returns the files that its processes may hold in memory, relative to the project. After one changes, open it again.
func (p *Plugin) Code() (files []string) {
	for file := range p.code.Range {
		files = append(files, file.(string))
	}
	return files
}

// New returns the plugin in a file of the project. No process starts yet. Close it after the last cook.
func New(name string, options Options) *Plugin {
	options.Dir, _ = filepath.Abs(options.Dir) // If the working directory is gone, the process fails to start.
	p, file := &Plugin{name: name, options: options}, filepath.Join(options.Dir, strings.ReplaceAll(name, `\`, "/"))
	if filepath.IsAbs(name) {
		file = name
	}
	isModule, node := slices.Contains([]string{".mjs", ".js", ".cjs", ".ts", ".mts"}, strings.ToLower(filepath.Ext(name))), ""
	if isModule {
		node, p.node, p.missing = js.FindNode(options.Node)
	}
	p.code.Store(name, true)
	p.runner = &js.Pool{Command: func() *exec.Cmd {
		command := exec.Command(file)
		if isModule {
			command = js.Node(node, js.Bridge(), nil, file)
		}
		command.Dir = options.Dir
		return command
	}}
	return p
}

// Close ends the plugin's processes.
func (p *Plugin) Close() { p.runner.Close() }

// Describe asks the plugin what it offers.
func (p *Plugin) Describe(ctx context.Context) (Description, error) {
	result, _, err := p.ask(ctx, authored.NewObject("op", "describe"), func(call *authored.Object) (*authored.Object, error) {
		return nil, p.fault("a description", "the call "+authored.Describe(call))
	})
	if err != nil {
		return Description{}, err
	} else if result.Text("op") != "result" {
		return Description{}, p.fault("a description", describe(result.Object("error")))
	}
	keys := func(list string) (keys []string) {
		for _, key := range result.List(list) {
			keys = append(keys, authored.As[string](key))
		}
		return keys
	}
	d := Description{keys("importers"), keys("cookers"), result.Text("identity"), map[string]string{}}
	for part, identity := range result.Object("parts").All() {
		d.Parts[part] = authored.As[string](identity)
	}
	for _, file := range keys("files") {
		p.code.Store(file, true)
	}
	if all := slices.Concat(d.Importers, d.Cookers); len(all) == 0 && p.session == "" || slices.Contains(all, "") {
		return d, p.fault("exports named importers or cookers, each an array of objects with a key", authored.Describe(result))
	}
	if d.Identity != "" {
		d.Identity += p.node
	}
	return d, nil
}

// Producers returns the importers and cookers that a description names.
func (p *Plugin) Producers(d Description) (importers []producer.Producer, cookers []producer.Cooker) {
	for _, key := range d.Importers {
		importers = append(importers, importer{part{p, key, cmp.Or(d.Identity, d.Parts["import "+key], p.session)}})
	}
	for _, key := range d.Cookers {
		cookers = append(cookers, cooker{part{p, key, cmp.Or(d.Identity, d.Parts["cook "+key], p.session)}})
	}
	return importers, cookers
}

func (p *Plugin) fault(expected, actual string) *pack.Diagnostic {
	return pack.Fault(pack.CodePluginFailed, "the plugin "+p.name, expected, actual, "correct the plugin; docs/plugins.md says what it must do")
}

var errTimeout = errors.New("time limit")

func (p *Plugin) ask(ctx context.Context, request *authored.Object, answer js.Answerer) (last *authored.Object, printed string, err error) {
	if err = p.missing; err == nil && p.options.Prepare != nil {
		err = p.options.Prepare()
	}
	if err != nil {
		return nil, "", producer.Transiently(p.fault("a way to run it", err.Error()))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, p.options.Timeout, errTimeout)
	defer cancel()
	last, printed, err = p.runner.Ask(ctx, request, answer)
	if failure, crashed := errors.AsType[js.Failure](err); crashed {
		err = producer.Transiently(p.fault("an answer", failure.Error()))
	} else if errors.Is(err, errTimeout) {
		fault := p.fault("an answer within "+p.options.Timeout.String(), "a time-out")
		fault.Hint = "look for a hang in the plugin, or raise --script-timeout"
		err = producer.Transiently(fault)
	}
	return last, printed, err
}

// A part is one importer or cooker of a plugin.
type part struct {
	plugin        *Plugin
	key, identity string
}

// Identity implements producer.Identified and producer.Cooker.
func (p part) Identity() string { return p.identity }

// work sends a request about a job, and adds to its key whatever the result depends on.
func (p part) work(ctx context.Context, job extended.Job, request *authored.Object, answer js.Answerer) (*authored.Object, error) {
	request.Set("key", p.key)
	request.Set("target", string(job.Target))
	request.Set("sourcePath", job.Location().SourcePath)
	request.Set("url", job.Location().URL)
	last, printed, err := p.plugin.ask(ctx, request, answer)
	if err != nil {
		return nil, err
	}
	if printed = strings.Join(strings.Fields(last.Text("printed")+" "+printed), " "); printed != "" {
		job.Notice(&pack.Diagnostic{Code: pack.CodeConsole, Severity: pack.Info, Message: p.plugin.name + ": " + printed})
	}
	if last.Text("op") != "result" {
		return nil, failure(last.Object("error"))
	}
	if last.Get("usedLocation") != false {
		job.UseLocation()
	}
	for _, file := range last.List("dependencies") {
		name := authored.As[string](file)
		if job.Depend(name); p.plugin.session == "" && !strings.HasSuffix(name, ".wgsl") {
			p.plugin.code.Store(name, true)
		}
	}
	switch p.identity {
	case "":
		job.DoNotCache("the plugin " + p.plugin.name + " gives no identity")
	case p.plugin.session:
		job.DoNotShare()
	}
	return last, nil
}

// failure keeps the code and the words of one of the engine's structured errors.
func failure(fields *authored.Object) error {
	if fields.Text("name") != "ImportError" || fields.Text("code") == "" {
		return errors.New(describe(fields))
	}
	actual := cmp.Or(fields.Text("actual"), fields.Text("detail"), "something else")
	return pack.Fault(pack.Code(fields.Text("code")), "the source", cmp.Or(fields.Text("expected"), "a valid one"), actual, cmp.Or(fields.Text("hint"), "correct it"))
}

func describe(fields *authored.Object) string {
	words := []string{cmp.Or(fields.Text("code"), fields.Text("name")), cmp.Or(fields.Text("message"), fields.Text("expected")), fields.Text("detail")}
	return cmp.Or(strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ": "), "an error with no message")
}

// artifactsOf reads the engine's map of key → {mediaType, bytes, assetCodec}.
func artifactsOf(owner *authored.Object) (artifacts []pack.Artifact, err error) {
	if owner.Object("artifacts") == nil {
		return nil, errors.New("no object named artifacts")
	}
	for key, value := range owner.Object("artifacts").All() {
		body := authored.As[*authored.Object](value)
		bytes, ok := body.Get("bytes").(authored.Binary)
		if !ok {
			return nil, errors.New("the artifact " + key + " with no bytes")
		}
		codec := body.Object("assetCodec")
		artifacts = append(artifacts, pack.Artifact{
			Key: key, MediaType: body.Text("mediaType"), Data: bytes.Data,
			Codec: pack.Codec{Name: codec.Text("name"), Profile: codec.Text("profile"), Version: codec.Text("version"), Container: codec.Text("container")},
		})
	}
	return artifacts, pack.CheckArtifacts(artifacts)
}

// refsOf reads a cooker's GUIDs, or an importer's objects with a guid.
func refsOf(owner *authored.Object) (refs []pack.GUID, err error) {
	if owner.List("refs") == nil {
		return nil, errors.New("no array named refs")
	}
	for _, ref := range owner.List("refs") {
		if object, ok := ref.(*authored.Object); ok {
			ref = object.Get("guid")
		}
		guid, ok := authored.GUID(ref)
		if !ok {
			return nil, errors.New("the ref " + authored.Describe(ref) + ", which is no GUID")
		}
		refs = append(refs, guid)
	}
	return refs, nil
}
