package link

import (
	"io"
	"slices"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// A Declaration is one declaration at its place in a project.
type Declaration struct {
	// Path is that of the declaration file.
	Path string
	// SourcePath is that of the file which rows name: a Pack or a script itself, or the source of a sidecar.
	SourcePath string
	// Manifest has no Bodies until the declaration is cooked.
	*cooked.Manifest
	// Live is nil in a static build.
	Live *Live
}

func (d *Declaration) isCooked() bool { return len(d.Bodies) > 0 }

// Options are the settings of a build that finalize depends on.
type Options struct {
	Target pack.Target
	// LoaderFeatures decide the form of the index.
	LoaderFeatures pack.LoaderFeatures
	// Base starts every URL. With none, URLs are relative to the index.
	Base string
	// Scope is that of the declarations' bodies, if a host has bound them to one.
	Scope string
	// Profile is only named in the rows, so that a release says how to build it again.
	Profile string
	// ExternalGUIDs are the assets that the game supplies at run time.
	ExternalGUIDs []pack.GUID
	// KeepApart folds nothing. It is for a catalog whose assets are cooked one by one, and whose survivors would keep
	// changing.
	KeepApart bool
}

// A Generation is the outcome of the finalize step.
type Generation struct {
	catalog.Result
	// Declarations are those that were linked, and then that of the builtin meshes if any is used.
	// The Entries are their assets, in the same order.
	Declarations []*Declaration
	// Files are those that no cook has made: the bodies that folding may change, with their receipts, and that of the
	// builtin meshes.
	Files []pack.File

	hasTables bool
}

// WriteIndex writes pack-index.json in the form that the options asked for.
func (g *Generation) WriteIndex(out io.Writer) error {
	if g.hasTables {
		return catalog.WriteIndexTables(out, g.Entries)
	}
	return catalog.WriteIndex(out, g.Entries)
}

// Finalize checks declarations as a whole and makes their catalog, which points into the slice.
// It gives each declaration its linked manifest.
//
// Only a driver knows why a cook could miss an asset that exists, so explain words those misses. It may be nil.
func Finalize(declarations []Declaration, options Options, explain func([]Miss) pack.Diagnostics) Generation {
	assets := newAssetTable(declarations, options.Target)
	builtins := assets.check(options.ExternalGUIDs)
	diagnostics := assets.diagnostics
	if explain != nil {
		diagnostics = append(diagnostics, explain(assets.misses(declarations))...)
	}

	generation := Generation{Declarations: make([]*Declaration, 0, len(declarations)+1)}
	generation.hasTables = options.Target == pack.Current && options.LoaderFeatures.Has(pack.IndexTables)
	survivors := chooseSurvivors(declarations, options)
	for i := range declarations {
		declaration := &declarations[i]
		generation.link(declaration, survivors)
		diagnostics = append(diagnostics, declaration.Diagnostics.In(declaration.Path)...)
		generation.Declarations = append(generation.Declarations, declaration)
	}
	// The engine of studio-0.3 has these meshes without a row.
	if options.Target == pack.Current && len(builtins) > 0 {
		isLive := slices.ContainsFunc(declarations, func(d Declaration) bool { return d.Live != nil })
		generation.addBuiltins(builtins, options.Scope, isLive)
	}
	generation.Result = catalog.NewResult(newEntries(generation.Declarations, options), diagnostics)
	return generation
}

// Collisions reports the GUIDs and package ids that are declared twice. The declarations need not be cooked.
func Collisions(declarations []Declaration, target pack.Target) pack.Diagnostics {
	return newAssetTable(declarations, target).diagnostics
}

// Check runs the checks of Finalize alone, for a catalog that is read back from a release.
// It also returns the builtin meshes that something refers to and nothing declares.
func Check(declarations []Declaration, options Options) (pack.Diagnostics, []pack.GUID) {
	assets := newAssetTable(declarations, options.Target)
	var undeclared []pack.GUID
	for _, builtin := range assets.check(options.ExternalGUIDs) {
		undeclared = append(undeclared, builtin.GUID)
	}
	return assets.diagnostics, undeclared
}
