// Package extended is the wider view of a job that packcook's own producers have. Scripts, JSON Packs and plugins
// need more than the public contract gives: other declarations, npm packages, cookers, and their own location.
//
// As in that contract, whatever is read here enters the cache key, and an absent thing is an fs.ErrNotExist.
package extended

import (
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A Job is a producer.Job with the rest of what the engine offers.
type Job struct {
	*producer.Job
	Project
}

// Of widens a job. Every job that the engine makes can be widened.
func Of(job *producer.Job) Job { return Job{Job: job, Project: job.Environment.(Project)} }

// A Project is what the engine offers beyond a producer.Environment.
type Project interface {
	Seeker
	// Folder returns that of the declaration with a packageId, or for the zero GUID the job's own.
	Folder(packageID pack.GUID) Folder
	// ReadPackage returns the declaration that has a packageId. It waits for the scripts that may have it.
	ReadPackage(packageID pack.GUID) (*pack.Document, error)
	// ReadShader returns the path and the text of the project's WGSL module with an id or a file name.
	ReadShader(name string) (path string, text []byte, err error)
	// Cooker returns the cooker of a kind of asset, or nil.
	Cooker(kind string) producer.Cooker
	// ConfirmAbsent is given the path in the project of a file that a read did not find, before the job goes on without
	// it. Under Bazel the file may only be undeclared, and the error then says how to declare it.
	ConfirmAbsent(path string) error

	// Location does not enter the key. If the result then depends on it, call UseLocation.
	Location() Location
	// UseLocation makes the declaration cook again when it moves, or when the base URL changes.
	UseLocation()
	// PathOf returns the path in the project of a declaration, named as for Folder. The job cooks again when it moves.
	PathOf(packageID pack.GUID) string
	// View answers the questions that a plugin has put for itself. Nothing enters the key by that alone.
	// It is the same for all the jobs of a pass, and is nil under Bazel, which keys a cook by its declared files.
	View() *probe.View
	// Depend adds a question to the key, with the view's answer.
	Depend(question probe.Question)
	// DependOnMemory adds all of a plugin's memory to the key. Its answers must be those of the view.
	// However many jobs depend on a memory, it is stored once.
	DependOnMemory(memory *probe.Memory)
	// DoNotShare marks a result of code whose identity holds only within this process. No cache gets it.
	DoNotShare()
	// Summarise adds to the inputFingerprint something that follows from reads which are not in it, such as the
	// content of npm packages. The order of the calls counts.
	Summarise(text string)

	// Declare gives what a script's declaration could not say without running.
	Declare(change func(*pack.Declaration))
	// Derived tells the engine that the job derived a GUID from a packageId. A read of that GUID is then known to
	// wait for that package, so a cycle of such reads can be named.
	Derived(guid, packageID pack.GUID)
}

// A Standby is an importer that runs only where there is no other of its name, or where that one finds something that
// it cannot do. The engine's own importers stand by so.
type Standby interface {
	producer.Producer
	producer.Identified
	// StandsBy only marks the importer, and is never called.
	StandsBy()
}

// A SelfContainedByName importer is producer.SelfContained for some sources, which it tells by their names.
type SelfContainedByName interface {
	IsSelfContained(source string) bool
}

// A Location is where a declaration is in its project and in the output.
type Location struct {
	SourcePath string
	// URL starts those of the declaration's files.
	URL string
}

// A Folder reads relative to one declaration.
type Folder interface {
	// Read returns a file.
	Read(ref string) ([]byte, error)
	// Locate returns the path in the project of a ref, or for "" of the declaration. It is only for diagnostics.
	Locate(ref string) string
	// Module returns the npm package that code in a subfolder would import.
	Module(subfolder, name string) (Module, bool)
	// Nearest returns the path in the project of the first file with a name in a subfolder or above it.
	Nearest(subfolder, name string) (path string, ok bool)
	// ModuleAt returns a folder by its path in the project, to be read as an npm package is. Such reads stay the same
	// when the declaration moves.
	ModuleAt(path string) Module
}

// A Module is an installed npm package. Where it lies differs between machines, so what is read from it is in the
// cache key, but enters the fingerprint only through Summarise.
type Module interface {
	// Path tells it from other copies of the package.
	Path() string
	// Read returns one of the package's files.
	Read(name string) ([]byte, error)
	// Module returns a package that this one imports.
	Module(name string) (Module, bool)
}

// AssetReader is ReadAsset for a kind.Context. It keeps in interruption an error that Produce must return.
func (j Job) AssetReader(interruption *error) func(pack.GUID) *authored.Object {
	return func(guid pack.GUID) *authored.Object {
		asset, err := j.ReadAsset(guid)
		if producer.Retryable(err) {
			*interruption = err
		}
		return asset
	}
}
