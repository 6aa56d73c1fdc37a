package remote

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/packcook/packcook/internal/codec/protofields"
)

// Field numbers of the Remote Execution API's ActionResult, OutputFile and Digest.
const (
	resultOutputFiles = 2
	filePath          = 1
	fileDigest        = 2
	digestHash        = 1
	digestSize        = 2
)

// A blob is compressed bytes in the server's content-addressed store.
type blob struct {
	hash string
	size uint64
}

func blobOf(data []byte) blob { return blob{fmt.Sprintf("%x", sha256.Sum256(data)), uint64(len(data))} }

// encodeResult names the blobs as output files, so that a server which evicts one knows to drop the result too.
func encodeResult(blobs []blob) (result []byte) {
	for i, b := range blobs {
		digest := protofields.AppendNumber(protofields.AppendBytes(nil, digestHash, []byte(b.hash)), digestSize, b.size)
		file := protofields.AppendBytes(protofields.AppendBytes(nil, filePath, []byte(strconv.Itoa(i)+".zst")), fileDigest, digest)
		result = protofields.AppendBytes(result, resultOutputFiles, file)
	}
	return result
}

func decodeResult(result []byte) (blobs []blob, ok bool) {
	within := func(wanted protowire.Number, read func([]byte) error) func([]byte) error {
		return func(message []byte) error {
			return protofields.Each(message, func(field protowire.Number, _ uint64, content []byte) error {
				if field != wanted {
					return nil
				}
				return read(content)
			})
		}
	}
	err := within(resultOutputFiles, within(fileDigest, func(digest []byte) error {
		var b blob
		err := protofields.Each(digest, func(field protowire.Number, number uint64, content []byte) error {
			switch field {
			case digestHash:
				b.hash = string(content)
			case digestSize:
				b.size = number
			}
			return nil
		})
		if raw, badHex := hex.DecodeString(b.hash); badHex != nil || len(raw) != sha256.Size { // it becomes part of a URL
			return ErrWrongBytes
		}
		blobs = append(blobs, b)
		return err
	}))(result)
	return blobs, err == nil && len(blobs) > 0
}
