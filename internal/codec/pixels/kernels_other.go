//go:build !amd64 || purego

package pixels

// Only amd64 has vector code.
var (
	unfilterPaeth = unfilterPaethPortable
	expandRGB     = expandRGBPortable
)
