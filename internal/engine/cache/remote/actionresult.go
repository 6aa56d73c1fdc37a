package remote

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/packcook/packcook/internal/codec/protofields"
)

// These are field numbers of the Remote Execution API's ActionResult, OutputFile and Digest.
const (
	resultOutputFiles = 2
	filePath          = 1
	fileDigest        = 2
	digestHash        = 1
	digestSize        = 2
)

// An object is compressed bytes in the server's content-addressed store.
type object struct {
	hash string
	size uint64
}

func objectOf(data []byte) object {
	return object{hash: fmt.Sprintf("%x", sha256.Sum256(data)), size: uint64(len(data))}
}

// encodeResult names the objects as output files, so that a server which evicts one knows to drop the result too.
func encodeResult(objects []object) (result []byte) {
	for i, o := range objects {
		digest := protofields.AppendBytes(nil, digestHash, []byte(o.hash))
		digest = protofields.AppendNumber(digest, digestSize, o.size)
		file := protofields.AppendBytes(nil, filePath, []byte(strconv.Itoa(i)+".zst"))
		file = protofields.AppendBytes(file, fileDigest, digest)
		result = protofields.AppendBytes(result, resultOutputFiles, file)
	}
	return result
}

// decodeResult reports false unless the result is well formed and names an object.
func decodeResult(result []byte) (objects []object, ok bool) {
	err := eachMessage(result, resultOutputFiles, func(file []byte) error {
		return eachMessage(file, fileDigest, func(digest []byte) error {
			o, err := decodeDigest(digest)
			objects = append(objects, o)
			return err
		})
	})
	return objects, err == nil && len(objects) > 0
}

// eachMessage visits the content of each field of a message that has the wanted number.
func eachMessage(message []byte, wanted protowire.Number, visit func([]byte) error) error {
	return protofields.Each(message, func(field protowire.Number, _ uint64, content []byte) error {
		if field != wanted {
			return nil
		}
		return visit(content)
	})
}

func decodeDigest(digest []byte) (o object, err error) {
	err = protofields.Each(digest, func(field protowire.Number, number uint64, content []byte) error {
		switch field {
		case digestHash:
			o.hash = string(content)
		case digestSize:
			o.size = number
		}
		return nil
	})
	if err != nil {
		return o, err
	}
	// The hash becomes part of a URL, so it must be nothing else.
	if raw, err := hex.DecodeString(o.hash); err != nil || len(raw) != sha256.Size {
		return o, ErrWrongBytes
	}
	return o, nil
}
