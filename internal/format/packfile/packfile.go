// Package packfile holds what several floors must know about shipped files, and no host needs: how an artifact is read
// back from its descriptor, and how a file's description is stored.
package packfile

import (
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/pack"
)

// Generation is the one that every body and row of a static build states.
const Generation = 1

// IndexTablesSchema is the schemaVersion of an index whose rows share their publications and projections.
const IndexTablesSchema = "pack-index-tables/1"

// DescribeFile is the stored form of a file's description.
func DescribeFile(c *wire.Codec, file *pack.FileInfo) {
	wire.String(c, &file.Name)
	wire.Int(c, &file.Size)
	wire.Fixed(c, file.Digest[:])
}
