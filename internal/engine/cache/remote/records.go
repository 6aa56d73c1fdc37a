package remote

// This file has the forms in which a server holds an entry.

import (
	"regexp"
	"strconv"
	"sync"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"google.golang.org/protobuf/proto"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
)

// command is that of every action. Nothing ever runs it.
var command = sync.OnceValue(func() *blob {
	return blobOf(encode(&repb.Command{Arguments: []string{"packcook"}, OutputPaths: []string{outputFolder}}))
})

// actionOf returns the action whose result is the entry under a key. Its input root is an empty folder.
func actionOf(key ddc.Key) *blob {
	return blobOf(encode(&repb.Action{
		CommandDigest:   command().message(),
		InputRootDigest: digestOf(nil).message(),
		Salt:            key[:],
	}))
}

func encode(message proto.Message) []byte {
	encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(message) // Only a string that is no UTF-8 fails.
	return encoded
}

const outputFolder = "entry"

func outputPath(position int) string { return outputFolder + "/" + strconv.Itoa(position) + ".zst" }

// resultOf names the blobs as output files, so that a server which evicts one knows to drop the result too.
func resultOf(blobs []digest) *repb.ActionResult {
	result := new(repb.ActionResult)
	for i, one := range blobs {
		result.OutputFiles = append(result.OutputFiles, &repb.OutputFile{Path: outputPath(i), Digest: one.message()})
	}
	return result
}

// plainHash matches nothing but a hash, which becomes part of a URL.
var plainHash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{64}$`) })

// blobsIn undoes resultOf, in whatever order a server gives the files. A blob has its data if the result holds that.
func blobsIn(result *repb.ActionResult) ([]*blob, error) {
	byPath := make(map[string]*repb.OutputFile, len(result.OutputFiles))
	for _, file := range result.OutputFiles {
		byPath[file.Path] = file
	}
	blobs := make([]*blob, max(1, len(result.OutputFiles)))
	for i := range blobs {
		file := byPath[outputPath(i)]
		blobs[i] = &blob{digest: digestIn(file.GetDigest()), data: file.GetContents()}
		if blobs[i].size <= 0 || !plainHash().MatchString(blobs[i].hash) {
			return nil, errWrongBytes
		}
	}
	return blobs, nil
}

// describeListing is the form of an entry's first blob. A file that has a blob of its own has no Data there.
func describeListing(c *wire.Codec, e *ddc.Entry) {
	wire.Fixed(c, e.Key[:])
	wire.Bytes(c, &e.Manifest)
	wire.Slice(c, &e.Files, func(c *wire.Codec, file *pack.File) {
		packfile.DescribeFile(c, &file.FileInfo)
		wire.Bytes(c, &file.Data)
	})
}
