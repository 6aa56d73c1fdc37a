//go:build !amd64 || purego

package resample

// Only amd64 has vector code.
var (
	filterAcross = filterAcrossPortable
	addRow       = addRowPortable
)
