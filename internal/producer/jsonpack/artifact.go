package jsonpack

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/url"
	"strconv"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// readArtifacts reads the files that an asset's descriptors name, relative to the Pack. They must ship with it, since
// the engine's loaders fetch every one. It goes on after a fault, so that one run reports them all.
func readArtifacts(job *producer.Job, descriptors jsondoc.Value) (artifacts []pack.Artifact, allOK bool) {
	allOK = true
	for key, descriptor := range descriptors.Members() {
		artifact, ok := readArtifact(job, key, descriptor)
		artifacts = append(artifacts, artifact)
		allOK = allOK && ok
	}
	return artifacts, allOK
}

func readArtifact(job *producer.Job, key string, descriptor jsondoc.Value) (pack.Artifact, bool) {
	path := descriptor.Get("path")
	name, err := url.PathUnescape(path.Text())
	if err != nil {
		job.Checker.Fail(path, "a relative URL", "write a percent sign as %25")
		return pack.Artifact{}, false
	}
	stored, err := job.Read(name)
	if fault, isFault := errors.AsType[*pack.Diagnostic](err); isFault {
		job.Checker.Report(pack.Blocking, fault.Code, path, fault.Expected, fault.Actual, fault.Hint)
		return pack.Artifact{}, false
	}
	artifact, err := packfile.ReadArtifact(key, descriptor, stored)
	if err != nil {
		const hint = "correct contentEncoding, or compress the file again"
		job.Checker.Report(pack.Blocking, diag.SourceInvalid, path, "a file that decodes", err.Error(), hint)
		return pack.Artifact{}, false
	}
	return artifact, checkIntegrity(job.Checker, descriptor, artifact.Data)
}

// checkIntegrity tests a file against its descriptor's length and digest, each of which is optional.
func checkIntegrity(checker *pack.Checker, descriptor jsondoc.Value, data []byte) bool {
	const hint = "restore the file, or remove the field: packcook writes its own"
	byteLength := descriptor.Get("byteLength")
	if length, isGiven := byteLength.Int(); isGiven && length != len(data) {
		checker.Fail(byteLength, strconv.Itoa(len(data))+", the length of the file", hint)
		return false
	}
	digest := descriptor.Get("integrity").Get("digest")
	if !digest.Exists() {
		return true
	}
	sum := sha256.Sum256(data)
	if !pack.SHA256(sum).SpelledAs(digest.Text()) {
		checker.Fail(digest, `"sha256:`+hex.EncodeToString(sum[:])+`", the digest of the file`, hint)
		return false
	}
	return true
}
