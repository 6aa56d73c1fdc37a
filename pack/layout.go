package pack

// The fixed names of an output directory.
const (
	IndexFile = "pack-index.json"
	AssetsDir = "assets"
)

// Generation is the publication generation of every static build.
const Generation = 1
