package jsonpack

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/source"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(source.MaxFileBytes)) // only an option can fail
	return decoder
})

// readArtifacts reads the files that an asset's descriptors name, relative to
// the Pack. They ship with it, since the loaders fetch every one.
func readArtifacts(job *cook.Job, descriptors jsondoc.Value) (artifacts []pack.Artifact, complete bool) {
	complete = true
	for key, descriptor := range descriptors.Members() {
		codec := descriptor.Get("assetCodec")
		artifact := pack.Artifact{
			Key: key, MediaType: descriptor.Get("mediaType").Text(), Compress: descriptor.Get("contentEncoding").Text() == "zstd",
			Codec: pack.Codec{Name: codec.Get("name").Text(), Profile: codec.Get("profile").Text(), Version: codec.Get("version").Text(), Container: codec.Get("container").Text()},
		}
		var ok bool
		artifact.Data, ok = readFile(job, descriptor.Get("path"), artifact.Compress)
		complete = ok && matches(job.Checker, descriptor, artifact.Data) && complete
		artifacts = append(artifacts, artifact)
	}
	return artifacts, complete
}

func readFile(job *cook.Job, path jsondoc.Value, wrapped bool) ([]byte, bool) {
	name, err := url.PathUnescape(path.Text())
	if err != nil {
		return nil, job.Checker.Fail(path, "a relative URL", "write a percent sign as %25")
	}
	data, err := job.Read(name)
	if fault, ok := errors.AsType[*pack.Diagnostic](err); ok {
		job.Checker.Report(pack.Blocking, fault.Code, path, fault.Expected, fault.Actual, fault.Hint)
		return nil, false
	}
	if wrapped {
		if data, err = zstdDecoder().DecodeAll(data, nil); err != nil {
			job.Checker.Report(pack.Blocking, pack.CodeSourceInvalid, path, "a zstd file, as contentEncoding says", err.Error(), "correct contentEncoding, or compress the file again")
			return nil, false
		}
	}
	return data, true
}

// matches tests a file against the length and digest that its descriptor gives, if it does.
func matches(c *pack.Checker, descriptor jsondoc.Value, data []byte) bool {
	const hint = "restore the file, or remove the field: packcook writes its own"
	if length, ok := descriptor.Get("byteLength").Int(); ok && length != len(data) {
		return c.Fail(descriptor.Get("byteLength"), strconv.Itoa(len(data))+", the length of the file", hint)
	}
	written := descriptor.Get("integrity").Get("digest")
	if !written.Exists() {
		return true
	}
	sum := sha256.Sum256(data)
	digits := hex.EncodeToString(sum[:])
	return written.Text() == base64.StdEncoding.EncodeToString(sum[:]) || strings.EqualFold(strings.TrimPrefix(written.Text(), "sha256:"), digits) ||
		c.Fail(written, `"sha256:`+digits+`", the digest of the file`, hint)
}
