package cook

import (
	"cmp"
	"path/filepath"
	"runtime"
	"time"

	"github.com/packcook/packcook/cook/source"
	"github.com/packcook/packcook/pack"
)

// DefaultRoot is where declarations are looked for.
const DefaultRoot = "assets"

// DefaultBuildCacheSize bounds the build cache, in bytes.
const DefaultBuildCacheSize = 10_000_000_000

// Options describe one Build. Only Producers has no default.
type Options struct {
	// Project is the folder that sourcePaths are relative to. The default is the working directory.
	Project string
	// Roots are folders or files, absolute or relative to Project. The default is "assets".
	Roots []string
	// Aliases maps the name in a source of the form "@name/file" to a folder, as for Roots.
	Aliases map[string]string
	// Out is the output directory. The default is "dist" in Project.
	Out string
	// Target defaults to pack.Current.
	Target pack.Target
	// Base starts every URL in the index. Without it they are relative to the index.
	Base string
	// ExternalGUIDs are assets that the game supplies at run time.
	ExternalGUIDs []pack.GUID
	// Producers is usually standard.Producers(), with the host's own appended.
	Producers []Producer
	// Cookers compile the rows whose execution is "cooked".
	Cookers []Cooker

	// BuildCacheRoot is an absolute path. Without it nothing is cached.
	BuildCacheRoot string
	// BuildCacheSize defaults to DefaultBuildCacheSize.
	BuildCacheSize int64
	// RemoteCache is the URL of a server that speaks Bazel's HTTP cache protocol. It is only read, unless RemoteUpload is set.
	RemoteCache  string
	RemoteUpload bool
	// RemoteTimeout is how long a transfer may stall. The default is remote.DefaultTimeout.
	RemoteTimeout time.Duration
	// Jobs is how many declarations cook at once. The default is one for each core.
	Jobs int
	// MemoryBudget defaults to DefaultMemoryBudget.
	MemoryBudget int64
	// Progress, if set, is called from many goroutines as each declaration is done.
	Progress func(done, total int, path string)
}

func (o Options) withDefaults() (Options, error) {
	if len(o.Roots) == 0 {
		o.Roots = []string{DefaultRoot}
	}
	o.Target = cmp.Or(o.Target, pack.Current)
	o.BuildCacheSize = cmp.Or(o.BuildCacheSize, DefaultBuildCacheSize)
	o.Jobs = cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))
	if _, err := pack.ParseTarget(string(o.Target)); err != nil {
		return o, err
	}
	var err error
	if o.Project, err = filepath.Abs(o.Project); err != nil {
		return o, err
	}
	o.Out, err = filepath.Abs(cmp.Or(o.Out, filepath.Join(o.Project, "dist")))
	return o, err
}

// checkOut refuses an output that the next scan would read as declarations.
func (o Options) checkOut(project *source.Project) error {
	root, overlaps := project.Overlaps(filepath.Join(o.Out, pack.AssetsDir), o.Target)
	if !overlaps {
		return nil
	}
	return pack.Fault(pack.CodeOutputInRoot, "the output "+o.Out, "a folder that no scan enters", "its "+pack.AssetsDir+" folder overlapping the root "+root,
		"choose an --out outside the roots, or one named dist")
}
