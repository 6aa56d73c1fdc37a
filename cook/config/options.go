package config

import (
	"cmp"
	"path/filepath"
	"runtime"
	"time"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/pack"
)

// The defaults of Options.
const (
	DefaultRoot           = "assets"
	DefaultBuildCacheSize = 10_000_000_000
	DefaultMemoryBudget   = 1 << 30
)

// Options describe one build. Only Producers has no default.
type Options struct {
	// Project is the folder that sourcePaths are relative to. The default is the working directory.
	Project string
	// Roots are folders or files, absolute or relative to Project. The default is DefaultRoot.
	Roots []string
	// Aliases maps the name in a source of the form "@name/file" to a folder, as for Roots.
	Aliases map[string]string
	// Out is the output directory. The default is that of the profile, or else "dist" in Project.
	Out string
	// Target defaults to pack.Current.
	Target pack.Target
	// LoaderFeatures are the later formats that the game's engine reads. They apply only to pack.Current.
	LoaderFeatures pack.LoaderFeatures
	// Base starts every URL in the index. Without it they are relative to the index.
	Base string
	// Keep is how long the files of an index stay in Out after it has been replaced, for the players who still use it.
	Keep time.Duration
	// Precompress puts .gz and .br copies beside the index, and beside each body and artifact that they shrink.
	Precompress bool
	// ExternalGUIDs are assets that the game supplies at run time.
	ExternalGUIDs []pack.GUID
	// Rules give import settings to sources by their paths. Profile names one of Profiles, or the built-in "web" or
	// "mobile", whose rules follow those.
	Rules    []Rule
	Profiles map[string]Profile
	Profile  string
	// Producers is usually standard.Producers(), with the host's own appended. Of two with one name, the later holds.
	Producers []producer.Producer
	// Cookers compile the rows whose execution is "cooked".
	Cookers []producer.Cooker

	// BuildCacheRoot is an absolute path. Without it nothing is cached.
	BuildCacheRoot string
	// BuildCacheSize bounds the build cache, in bytes.
	BuildCacheSize int64
	// RemoteCache is the grpcs, grpc, https or http URL of a server that speaks one of Bazel's cache protocols.
	// It is only read, unless RemoteUpload is set.
	RemoteCache  string
	RemoteUpload bool
	// RemoteTimeout is how long its transfers may stall. Idle cores wait up to a tenth of that for its first answers.
	RemoteTimeout time.Duration
	// RemoteAccess has the credentials. Of two that set one thing for the server, the later holds.
	RemoteAccess []RemoteAccess
	// RemoteFromProject says that only the project's settings name the server, which anyone who can change the project
	// can do. It is then sent no credential of the machine's that does not name its host. Load sets it.
	RemoteFromProject bool
	// Jobs is how many declarations cook at once. The default is one for each core.
	Jobs int
	// MemoryBudget is the memory that concurrent cooks may reserve together, in bytes.
	MemoryBudget int64
	// Progress, if set, is called from many goroutines as each declaration is done.
	Progress func(done, total int, path string)
	// Host is for a program that has a contract of its own to keep.
	Host Host
}

// WithDefaults fills in whatever is not set, and makes Project and Out absolute.
func (o Options) WithDefaults() (Options, error) {
	if len(o.Roots) == 0 {
		o.Roots = []string{DefaultRoot}
	}
	o.Target = cmp.Or(o.Target, pack.Current)
	o.BuildCacheSize = cmp.Or(o.BuildCacheSize, DefaultBuildCacheSize)
	o.MemoryBudget = cmp.Or(o.MemoryBudget, DefaultMemoryBudget)
	o.Jobs = cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))
	if _, err := pack.ParseTarget(string(o.Target)); err != nil {
		return o, err
	}
	var err error
	if o.Project, err = filepath.Abs(o.Project); err != nil {
		return o, err
	}
	o.Out, err = filepath.Abs(cmp.Or(o.Out, o.Profiles[o.Profile].Out, filepath.Join(o.Project, "dist")))
	return o, err
}
