package release

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A verdict is what verifying one asset found.
type verdict struct {
	diagnostics pack.Diagnostics
	artifacts   map[string]bool // whether each passed
	receipt     jsondoc.Value
	output      cooked.Output
}

// Verify checks the index, every file that it names, and the rules of the target's loaders.
// external are the assets that the game supplies.
func (r *Release) Verify(ctx context.Context, external []pack.GUID) (pack.Diagnostics, error) {
	verdicts := make([]verdict, len(r.Assets))
	if err := each(ctx, r.Assets, func(i int, a *Asset) { verdicts[i] = r.verify(a) }); err != nil {
		return nil, err
	}
	var diagnostics pack.Diagnostics
	packages := make([]link.Declaration, len(r.Assets))
	for i, a := range r.Assets {
		manifest := &cooked.Manifest{Outputs: []cooked.Output{verdicts[i].output}}
		if manifest.Assets = []pack.Declared{{GUID: a.GUID, Kind: a.Kind}}; a.scripted() {
			manifest.Producer = pack.SuffixScript
		}
		packages[i], diagnostics = link.Declaration{Path: a.body.Name, Manifest: manifest}, append(diagnostics, verdicts[i].diagnostics...)
	}
	indexFault := func(expected, actual string) {
		diagnostics = append(diagnostics, pack.Fault(pack.CodeCatalogInvalid, "the index", expected, actual, rebuild).At(pack.IndexFile, pack.Position{}))
	}
	linkFaults, builtins := link.Check(packages, link.Options{Target: r.Target, ExternalGUIDs: external})
	for _, builtin := range builtins {
		if r.Target == pack.Current {
			indexFault("a row for the builtin mesh "+builtin.String(), "none")
		}
	}
	for _, b := range r.bodies {
		for _, entry := range b.root.Get("assets").Items() {
			if guid, _ := pack.ParseGUID(entry.Get("guid").Text()); r.byGUID[guid] == nil {
				indexFault("a row for "+guid.String()+" of "+b.Name, "none")
			}
		}
	}
	if authority := r.root.Get("authority").Text(); authority != "" && authority != string(catalog.Authoritative) {
		indexFault("an authoritative catalog", "a "+authority+" one")
	}
	return append(diagnostics, linkFaults...), nil
}

func (a *Asset) scripted() bool { return a.row.Get("provenance").Get("provider").Text() == "pack-ts" }

// buffers are reused, since faulting in new pages would take longer than the hashing.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (r *Release) verify(a *Asset) (v verdict) {
	report := func(file string, c *pack.Checker) {
		for _, d := range c.Diagnostics.In(file) {
			if d.Severity == pack.Blocking { // the build has given the warnings
				d.Message = a.subject() + ": " + d.Message
				v.diagnostics = append(v.diagnostics, d)
			}
		}
	}
	row := &pack.Checker{Code: pack.CodeCatalogInvalid, Hint: rebuild}
	r.checkRow(row, a)
	if report(pack.IndexFile, row); len(v.diagnostics) > 0 && a.row.Get("packageUrl").Text() == "" {
		return v
	}
	r.checkReceipt(a, &v)
	if r.load(a.body) != nil {
		v.diagnostics = append(v.diagnostics, a.body.fault(a))
		return v
	} else if !a.entry.Exists() {
		v.diagnostics = append(v.diagnostics, a.fault(pack.CodeBodyInvalid, a.body.Name, "a body that holds it, as "+pack.IndexFile+" says", "one of other assets"))
		return v
	}
	c := &pack.Checker{Code: pack.CodeBodyInvalid, Hint: rebuild}
	r.checkEntry(c, a, v.receipt)

	// The checks of the kinds edit a payload, and other goroutines read this body.
	payload, _ := jsondoc.Generated(a.entry.Get("payload").AppendTo(nil))
	asset := pack.Asset{GUID: a.GUID, Payload: payload}
	for _, ref := range a.Refs {
		asset.Refs = append(asset.Refs, pack.Ref{GUID: ref})
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer, v.artifacts = (*buffer)[:0], map[string]bool{}
	for key, descriptor := range a.entry.Get("artifacts").Members() {
		artifact, fault := r.checkArtifact(c, a, key, descriptor, buffer)
		if v.artifacts[key], asset.Artifacts = fault == nil, append(asset.Artifacts, artifact); fault != nil {
			v.diagnostics = append(v.diagnostics, fault)
		}
	}
	if len(v.diagnostics)+len(c.Diagnostics) == 0 {
		kind.Lower(c, r.Target, &pack.Declared{GUID: a.GUID, Kind: a.Kind}, &asset)
	}
	report(a.body.Name, c)
	v.output = cooked.Output{Refs: asset.Refs, Lineage: asset.Lineage}
	return v
}

func (r *Release) checkRow(c *pack.Checker, a *Asset) {
	row := a.row
	for _, name := range []string{"relativeUrl", "metadata", "compression", "artifacts", "assetCodec", "contentEncoding"} {
		c.Need(!row.Get(name).Exists(), row.Get(name), "no such field, since it makes every loader refuse the index")
	}
	if row.Get("lifecycle").Exists() || row.Get("projection").Exists() {
		c.OneOf(row.Get("lifecycle"), string(catalog.Current))
		for _, name := range []string{"subject", "execution", "lifecycle"} {
			c.OneOf(row.Get("projection").Get(name), row.Get(name).Text())
		}
	}
	c.Text(row.Get("packageUrl"))
	for _, d := range row.Get("diagnostics").Items() {
		if severity := d.Get("severity").Text(); severity == string(pack.Blocking) {
			c.Report(pack.Blocking, c.Code, d, "no blocking diagnostic", d.JSON(), "repair what it says, and build again")
		}
	}
	if r.Target == pack.Current {
		publication := row.Get("publication")
		c.Text(row.Get("sourcePath"))
		c.OneOf(publication.Get("schemaVersion"), "asset-publication/1")
		c.Text(publication.Get("sourceRevision"))
		c.Array(publication.Get("externalEvidence"))
		c.OneOf(publication.Get("receipt").Get("outputDigest"), publication.Get("digest").Text())
		c.Need(a.published().Exists(), publication.Get("outputs"), "a list that has this asset")
	}
}

func (r *Release) checkReceipt(a *Asset, v *verdict) {
	name := r.receiptName(a)
	if name == "" {
		return
	}
	_, receipt, err := r.readDocument(name)
	guid, _ := pack.ParseGUID(receipt.Get("guid").Text())
	var actual string
	switch v.receipt = receipt; {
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
	v.diagnostics = append(v.diagnostics, a.fault(pack.CodeReceiptInvalid, name, "its receipt", actual))
}

func (r *Release) checkEntry(c *pack.Checker, a *Asset, receipt jsondoc.Value) {
	root, entry := a.body.root, a.entry
	c.OneOf(root.Get("schemaVersion"), "2.0.0")
	c.OneOf(entry.Get("kind"), a.Kind)
	c.Object(entry.Get("payload"))
	for _, ref := range entry.Get("refs").Items() {
		c.GUID(ref)
	}
	c.Need(!a.row.Get("refs").Exists() || slices.Equal(guids(a.row.Get("refs")), a.Refs), entry.Get("refs"), "the refs of its row")
	if r.Target != pack.Current {
		return
	}
	c.OneOf(root.Get("kind"), "internal-text-package")
	c.Array(entry.Get("refs"))
	c.Object(entry.Get("artifacts"))
	for _, name := range []string{"generation", "digest", "outputSetDigest"} {
		c.Need(root.Get(name).Exists() && root.Get(name).JSON() == a.row.Get("publication").Get(name).JSON(), root.Get(name), "the "+name+" of its row's publication")
	}
	if digest := receipt.Get("outputDigest"); digest.Exists() && a.Fingerprint != "" {
		c.Need(digest.Text() == root.Get("digest").Text(), root.Get("digest"), "the outputDigest of its receipt")
	}
}

func (r *Release) checkArtifact(c *pack.Checker, a *Asset, key string, descriptor jsondoc.Value, buffer *[]byte) (pack.Artifact, *pack.Diagnostic) {
	name, start, what := a.body.beside(descriptor.Get("path").Text()), len(*buffer), fmt.Sprintf("its artifact %q", key)
	if name == "" {
		return pack.Artifact{}, a.fault(pack.CodeArtifactMissing, a.body.Name, "a path under the body's folder for "+what, descriptor.Get("path").Describe())
	}
	grown, err := r.files.read(name, *buffer)
	if err != nil {
		return pack.Artifact{}, a.fault(pack.CodeArtifactMissing, name, what, cause(err))
	}
	*buffer = grown
	artifact, err := pack.ReadArtifact(key, descriptor, grown[start:])
	if err != nil {
		return artifact, a.fault(pack.CodeArtifactDamaged, name, what, err.Error())
	}
	digest, sum := descriptor.Get("integrity").Get("digest"), sha256.Sum256(artifact.Data)
	if size, declared := descriptor.Get("byteLength").Int(); declared && size != len(artifact.Data) {
		return artifact, a.fault(pack.CodeArtifactDamaged, name, fmt.Sprintf("%d bytes in %s", size, what), fmt.Sprint(len(artifact.Data)))
	} else if digest.Exists() && !pack.SHA256(sum).SpelledAs(digest.Text()) {
		return artifact, a.fault(pack.CodeArtifactDamaged, name, "the digest "+digest.Text()+" of "+what, "other bytes")
	}
	c.Need(strings.HasPrefix(digest.Text(), "sha256:") == (r.Target == pack.Current), digest, "a digest in the spelling of "+string(r.Target))
	if encoding := descriptor.Get("contentEncoding"); r.Target == pack.Current {
		c.OneOf(encoding, "identity")
		c.Text(descriptor.Get("mediaType"))
		c.Integer(descriptor.Get("byteLength"), 0, pack.Unbounded)
	} else if encoding.Exists() {
		c.OneOf(encoding, "identity", "zstd")
	}
	return artifact, nil
}
