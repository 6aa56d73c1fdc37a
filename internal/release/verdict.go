package release

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A verdict is what verifying one asset found.
type verdict struct {
	diagnostics pack.Diagnostics
	// intact says of each artifact, by its key, whether it passed.
	intact  map[string]bool
	receipt jsondoc.Value
	output  cooked.Output
}

// A verifier checks one asset: its row, its receipt, its content in its body, and its artifacts.
type verifier struct {
	verdict
	release *Release
	asset   *Asset
	// buffer holds the bytes of its artifacts while its body is checked.
	buffer *[]byte
}

// buffers are reused, since faulting in new pages would take longer than the hashing.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// verify is safe for concurrent use.
func (r *Release) verify(a *Asset) verdict {
	v := verifier{release: r, asset: a}
	v.checkRow()
	if a.packageURL() != "" {
		v.checkReceipt()
		v.checkBody()
	}
	return v.verdict
}

func (v *verifier) report(d *pack.Diagnostic) { v.diagnostics = append(v.diagnostics, d) }

// adopt takes the faults that a checker found in one file. It leaves the warnings, which the build has given.
func (v *verifier) adopt(file string, c *pack.Checker) {
	for _, d := range c.Diagnostics.In(file) {
		if d.Severity == pack.Blocking {
			v.report(d.Saying("%s: %s", v.asset.subject(), d.Message))
		}
	}
}

// refusedRowFields make every loader refuse an index.
var refusedRowFields = []string{"relativeUrl", "metadata", "compression", "artifacts", "assetCodec", "contentEncoding"}

func (v *verifier) checkRow() {
	c := &pack.Checker{Code: diag.CatalogInvalid, Hint: rebuild}
	row := v.asset.row
	for _, name := range refusedRowFields {
		c.Need(!row.Get(name).Exists(), row.Get(name), "no such field, since it makes every loader refuse the index")
	}
	if row.Get("lifecycle").Exists() || v.asset.projection.Exists() {
		c.OneOf(row.Get("lifecycle"), string(catalog.Current))
		for _, name := range []string{"subject", "execution", "lifecycle"} {
			c.OneOf(v.asset.projection.Get(name), row.Get(name).Text())
		}
	}
	c.Text(row.Get("packageUrl"))
	for _, d := range row.Get("diagnostics").Items() {
		if d.Get("severity").Text() == string(pack.Blocking) {
			c.Report(pack.Blocking, c.Code, d, "no blocking diagnostic", d.JSON(), "repair what it says, and build again")
		}
	}
	if v.release.Target == pack.Current {
		publication := v.asset.publication
		c.Text(row.Get("sourcePath"))
		c.OneOf(publication.Get("schemaVersion"), "asset-publication/1")
		c.Text(publication.Get("sourceRevision"))
		c.Array(publication.Get("externalEvidence"))
		c.OneOf(publication.Get("receipt").Get("outputDigest"), publication.Get("digest").Text())
		c.Need(v.asset.published().Exists(), publication.Get("outputs"), "a list that has this asset")
	}
	v.adopt(pack.IndexFile, c)
}

func (v *verifier) checkReceipt() {
	a := v.asset
	name := v.release.receiptName(a)
	if name == "" {
		return
	}
	_, receipt, err := v.release.readDocument(name)
	v.receipt = receipt
	guid := guidOf(receipt.Get("guid"))
	var actual string
	switch {
	case err != nil:
		actual = err.Error()
	case guid != a.GUID:
		actual = "the receipt of " + guid.String()
	case receipt.Get("status").Text() != "succeeded":
		actual = "that of a failed cook"
	case a.Fingerprint != "" && receipt.Get("inputFingerprint").Text() != a.Fingerprint:
		actual = "a stale one, of other inputs than the row's"
	default:
		return
	}
	v.report(a.fault(diag.ReceiptInvalid, name, "its receipt", actual))
}

func (v *verifier) checkBody() {
	a := v.asset
	if v.release.load(a.body) != nil {
		v.report(a.body.fault(a))
		return
	}
	if !a.content.Exists() {
		expected := "a body that holds it, as " + pack.IndexFile + " says"
		v.report(a.fault(diag.BodyInvalid, a.body.Name, expected, "one of other assets"))
		return
	}
	c := &pack.Checker{Code: diag.BodyInvalid, Hint: rebuild}
	v.checkContent(c)

	v.buffer = buffers.Get().(*[]byte)
	defer buffers.Put(v.buffer)
	*v.buffer = (*v.buffer)[:0]
	// The checks of the kinds edit a payload, and other goroutines read this body, so they get a copy.
	payload, _ := jsondoc.Generated(a.content.Get("payload").AppendTo(nil))
	shipped := pack.Asset{GUID: a.GUID, Payload: payload, Artifacts: v.checkArtifacts(c)}
	for _, ref := range a.Refs {
		shipped.Refs = append(shipped.Refs, pack.Ref{GUID: ref})
	}
	if len(v.diagnostics) == 0 && len(c.Diagnostics) == 0 {
		kind.Lower(c, v.release.Target, &pack.Declared{GUID: a.GUID, Kind: a.Kind}, &shipped)
	}
	v.adopt(a.body.Name, c)
	v.output = cooked.Output{Refs: shipped.Refs, Lineage: shipped.Lineage}
}

// checkContent tests that the body agrees with the row and the receipt.
func (v *verifier) checkContent(c *pack.Checker) {
	a := v.asset
	root := a.body.root
	c.OneOf(root.Get("schemaVersion"), "2.0.0")
	c.OneOf(a.content.Get("kind"), a.Kind)
	c.Object(a.content.Get("payload"))
	refs := a.content.Get("refs")
	for _, ref := range refs.Items() {
		c.GUID(ref)
	}
	if rowRefs := a.row.Get("refs"); rowRefs.Exists() {
		c.Need(slices.Equal(guids(rowRefs), a.Refs), refs, "the refs of its row")
	}
	if v.release.Target != pack.Current {
		return
	}
	c.OneOf(root.Get("kind"), "internal-text-package")
	c.Array(refs)
	c.Object(a.content.Get("artifacts"))
	for _, name := range []string{"generation", "digest", "outputSetDigest"} {
		stated := root.Get(name)
		agrees := stated.Exists() && stated.JSON() == a.publication.Get(name).JSON()
		c.Need(agrees, stated, "the "+name+" of its row's publication")
	}
	if digest := v.receipt.Get("outputDigest"); digest.Exists() && a.Fingerprint != "" {
		c.Need(digest.Text() == root.Get("digest").Text(), root.Get("digest"), "the outputDigest of its receipt")
	}
}

// checkArtifacts returns artifacts whose bytes lie in the buffer.
func (v *verifier) checkArtifacts(c *pack.Checker) (artifacts []pack.Artifact) {
	v.intact = map[string]bool{}
	for key, descriptor := range v.asset.content.Get("artifacts").Members() {
		artifact, fault := v.readArtifact(key, descriptor)
		artifacts = append(artifacts, artifact)
		v.intact[key] = fault == nil
		if fault != nil {
			v.report(fault)
			continue
		}
		checkDescriptor(c, v.release.Target, descriptor)
	}
	return artifacts
}

// readArtifact appends an artifact to the buffer, and compares it with the size and the digest in its descriptor.
func (v *verifier) readArtifact(key string, descriptor jsondoc.Value) (pack.Artifact, *pack.Diagnostic) {
	a := v.asset
	what := "its artifact " + strconv.Quote(key)
	name := a.body.artifactName(descriptor)
	if name == "" {
		expected := "a path under the body's folder for " + what
		return pack.Artifact{}, a.fault(diag.ArtifactMissing, a.body.Name, expected, descriptor.Get("path").Describe())
	}
	start := len(*v.buffer)
	grown, err := v.release.files.read(name, *v.buffer, maxArtifactBytes)
	if err != nil {
		return pack.Artifact{}, a.fault(diag.ArtifactMissing, name, what, cause(err))
	}
	*v.buffer = grown
	artifact, err := packfile.ReadArtifact(key, descriptor, grown[start:])
	if err != nil {
		return artifact, a.fault(diag.ArtifactDamaged, name, what, err.Error())
	}
	if size, declared := descriptor.Get("byteLength").Int(); declared && size != len(artifact.Data) {
		expected := fmt.Sprintf("%d bytes in %s", size, what)
		return artifact, a.fault(diag.ArtifactDamaged, name, expected, strconv.Itoa(len(artifact.Data)))
	}
	digest := descriptor.Get("integrity").Get("digest")
	if digest.Exists() && !pack.SHA256(sha256.Sum256(artifact.Data)).SpelledAs(digest.Text()) {
		return artifact, a.fault(diag.ArtifactDamaged, name, "the digest "+digest.Text()+" of "+what, "other bytes")
	}
	return artifact, nil
}

// checkDescriptor holds a descriptor to what the target's loader accepts.
func checkDescriptor(c *pack.Checker, target pack.Target, descriptor jsondoc.Value) {
	digest := descriptor.Get("integrity").Get("digest")
	prefixed := strings.HasPrefix(digest.Text(), "sha256:")
	c.Need(prefixed == (target == pack.Current), digest, "a digest in the spelling of "+string(target))
	encoding := descriptor.Get("contentEncoding")
	switch {
	case target == pack.Current:
		c.OneOf(encoding, "identity", "zstd")
		if delivery := descriptor.Get("delivery"); delivery.Exists() {
			c.OneOf(delivery, "stream")
			c.OneOf(encoding, "identity")
		}
		c.Text(descriptor.Get("mediaType"))
		c.Integer(descriptor.Get("byteLength"), 0, pack.Unbounded)
	case encoding.Exists():
		c.OneOf(encoding, "identity", "zstd")
	}
}
