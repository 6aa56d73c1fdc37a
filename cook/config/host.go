package config

// A Host adapts a build to the program that embeds it, such as the engine's own tooling. The zero Host changes nothing.
// Paths are relative to the project, with slashes. The functions may be called from many goroutines.
type Host struct {
	// Scope is the scopeId in the bodies of a build for the current target, in place of "asset-runtime". The game must
	// then read the index with a binding of that scope. It is in no cache key.
	Scope string
	// Ignores says, for each of some files and folders below the roots, whether the scan leaves it out.
	Ignores func(paths []string) ([]bool, error)
	// SourcePaths returns, for each of some sources, the sourcePath that its rows have.
	SourcePaths func(paths []string) ([]string, error)
	// Observe is told the absolute name of each file that a build depends on, present or not, at least once.
	Observe func(name string)
}
