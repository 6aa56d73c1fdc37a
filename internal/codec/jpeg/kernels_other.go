//go:build !amd64 || purego

package jpeg

// Only amd64 has vector code.
var (
	inverseDCT   = inverseDCTPortable
	fillGaps     = fillGapsPortable
	convertYCbCr = convertYCbCrPortable
)
