package jsonpack

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/url"
	"strconv"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// readArtifacts reads the files that an asset's descriptors name, relative to
// the Pack. They ship with it, since the loaders fetch every one.
func readArtifacts(job *producer.Job, descriptors jsondoc.Value) (artifacts []pack.Artifact, complete bool) {
	complete = true
	for key, descriptor := range descriptors.Members() {
		artifact, ok := readArtifact(job, key, descriptor)
		artifacts, complete = append(artifacts, artifact), ok && complete
	}
	return artifacts, complete
}

func readArtifact(job *producer.Job, key string, descriptor jsondoc.Value) (artifact pack.Artifact, ok bool) {
	path := descriptor.Get("path")
	name, err := url.PathUnescape(path.Text())
	if err != nil {
		return artifact, job.Checker.Fail(path, "a relative URL", "write a percent sign as %25")
	}
	stored, err := job.Read(name)
	if fault, ok := errors.AsType[*pack.Diagnostic](err); ok {
		job.Checker.Report(pack.Blocking, fault.Code, path, fault.Expected, fault.Actual, fault.Hint)
		return artifact, false
	}
	if artifact, err = pack.ReadArtifact(key, descriptor, stored); err != nil {
		job.Checker.Report(pack.Blocking, pack.CodeSourceInvalid, path, "a file that decodes", err.Error(), "correct contentEncoding, or compress the file again")
		return artifact, false
	}
	return artifact, matches(job.Checker, descriptor, artifact.Data)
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
	return pack.SHA256(sum).SpelledAs(written.Text()) || c.Fail(written, `"sha256:`+hex.EncodeToString(sum[:])+`", the digest of the file`, hint)
}
