// Package host adapts a command to the program that has started it with --stdio, such as the Vite plugin.
//
// That program states its Options once, as JSON. What it can only say of each path, it is asked while the command
// runs. docs/dev.md has the protocol.
package host

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/internal/producer/script"
	"github.com/packcook/packcook/pack"
)

// Options are what a host asks of a command.
type Options struct {
	// Target, BuildCacheRoot and Node apply only where the project's own settings are silent.
	// Node is the program that runs scripts and plugins.
	Target         pack.Target `json:"target"`
	BuildCacheRoot string      `json:"buildCacheRoot"`
	Node           string      `json:"node"`

	// TimeoutMS is the longest time that one of the host's importers or cookers asks for.
	TimeoutMS float64 `json:"timeoutMs"`

	// Folder is where the host puts a build's assets folder, from the base. It is empty, or ends with a slash.
	Folder string `json:"folder"`
	// Scope is that of the binding with which the game reads a build.
	Scope string `json:"scope"`
	// Unwatched has a dev server look at the files only when the host orders a rebuild.
	Unwatched bool `json:"unwatched"`

	// Ignores and NamesSources say that the host answers the requests `ignore` and `identify`.
	Ignores      bool `json:"ignores"`
	NamesSources bool `json:"namesSources"`
	// Progress and Inputs ask for the events `progress` and `input`.
	Progress bool `json:"progress"`
	Inputs   bool `json:"inputs"`
}

// ParseOptions reads the JSON of some Options.
func ParseOptions(text string) (*Options, error) {
	options := new(Options)
	return options, json.Unmarshal([]byte(text), options, json.RejectUnknownMembers(true))
}

// A Host is a running program with its Options. Its methods are safe for concurrent use.
type Host struct {
	*js.Host
	Options

	// ctx ends when the host hangs up.
	ctx         context.Context
	ignored     answers[bool]
	sourcePaths answers[string]
	// told has the inputs that the host knows of.
	told sync.Map
}

// New returns the host at the other end of a connection, which must be listening.
func New(ctx context.Context, connection *js.Host, options Options) *Host {
	return &Host{Host: connection, Options: options, ctx: ctx}
}

// Adapt completes the settings of a project.
func (h *Host) Adapt(settings *config.Config) {
	settings.Target = cmp.Or(settings.Target, h.Target)
	settings.BuildCacheRoot = cmp.Or(settings.BuildCacheRoot, h.BuildCacheRoot)
	settings.Runtime.Node = h.Node
	if asked := time.Duration(h.TimeoutMS) * time.Millisecond; asked > script.DefaultTimeout {
		settings.Runtime.ScriptTimeout = cmp.Or(settings.Runtime.ScriptTimeout, asked)
	}
	if h.Node != "" && !settings.NamesExecutor {
		settings.Runtime.UseNode = true
	}
	if h.Folder != "" && settings.Base != "" {
		settings.Base = strings.TrimSuffix(settings.Base, "/") + "/"
	}
	settings.Base += h.Folder
	settings.Host.Scope = h.Scope
	if h.Ignores {
		settings.Host.Ignores = func(paths []string) ([]bool, error) { return h.ignored.get(h, "ignore", paths) }
	}
	if h.NamesSources {
		settings.Host.SourcePaths = func(paths []string) ([]string, error) {
			return h.sourcePaths.get(h, "identify", paths)
		}
	}
	if h.Progress {
		settings.Progress = h.tellProgress
	}
	if h.Inputs {
		settings.Host.Observe = h.tellInput
		if len(settings.Roots) == 0 {
			h.TellInputs(settings.Project, []string{config.DefaultRoot})
		}
		h.TellInputs(settings.Project, settings.Roots)
		h.TellInputs(settings.Project, []string{config.File, config.PackageFile, config.ForgeFile})
	}
}

// TellInputs names some files or folders that the result depends on, if the host wants to know.
// They are absolute, or relative to the project.
func (h *Host) TellInputs(project string, names []string) {
	if !h.Inputs {
		return
	}
	for _, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join(project, name)
		}
		h.tellInput(name)
	}
}

func (h *Host) tellInput(name string) {
	if _, known := h.told.LoadOrStore(name, true); !known {
		h.tell("input", name)
	}
}

func (h *Host) tellProgress(done, total int, path string) {
	h.tell("progress", map[string]any{"completed": done, "total": total, "sourcePath": path})
}

func (h *Host) tell(event string, data any) {
	text, _ := json.Marshal(data, jsontext.AllowInvalidUTF8(true)) // Plain data cannot fail.
	h.TellEvent(event, text)
}

// TellEvent sends an event whose data is JSON already.
func (h *Host) TellEvent(name string, data []byte) {
	h.Tell(fmt.Appendf(nil, `{"op":%q,"data":%s}`, name, data))
}
