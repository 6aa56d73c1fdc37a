package pack

// The fixed names of an output directory.
const (
	IndexFile = "pack-index.json"
	AssetsDir = "assets"
)
