package cooked

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// MaxBodyAssets is the most assets in one Pack v2 body; a larger declaration
// gets several. Each row of the current target lists all the outputs of its
// body, so without a bound the index would grow quadratically.
const MaxBodyAssets = 32

// Write turns the assets, which match m.Assets by position, into their shipped files: artifacts, Pack v2 bodies and
// receipts. It fills in m.Bodies, m.Files, and the digest and receipt of each of m.Outputs.
// Artifacts that known has no seal for are hashed and compressed on up to jobs goroutines.
func (m *Manifest) Write(assets []pack.Asset, known *Seals, jobs int) []pack.File {
	w := writer{Manifest: m, mediaTypes: map[string]string{}}
	w.seal(assets, known, jobs)
	for first := 0; first < len(assets); first += MaxBodyAssets {
		w.body(first, assets[first:min(first+MaxBodyAssets, len(assets))])
	}
	slices.SortFunc(w.files, func(a, b pack.File) int { return bytes.Compare(a.Digest[:], b.Digest[:]) })
	w.files = slices.CompactFunc(w.files, func(a, b pack.File) bool { return a.Name == b.Name })
	for _, file := range w.files {
		m.Files = append(m.Files, file.FileInfo)
		m.MediaTypes = append(m.MediaTypes, w.mediaTypes[file.Name])
	}
	return w.files
}

// A writer gathers the files of one manifest.
type writer struct {
	*Manifest
	files      []pack.File
	seals      map[*pack.Artifact]*Seal
	mediaTypes map[string]string // by file name
}

// seal ships every artifact of the assets.
func (w *writer) seal(assets []pack.Asset, known *Seals, jobs int) {
	var artifacts []*pack.Artifact
	for i := range assets {
		for j := range assets[i].Artifacts {
			artifacts = append(artifacts, &assets[i].Artifacts[j])
		}
	}
	if len(artifacts) == 0 {
		return
	}
	seals := make([]Seal, len(artifacts))
	_ = parallel.Each(context.Background(), jobs, len(artifacts), func(i int) error { // Nothing here fails.
		seals[i] = known.of(artifacts[i], w.Inputs.Target)
		return nil
	})
	w.seals = make(map[*pack.Artifact]*Seal, len(artifacts))
	for i, artifact := range artifacts {
		w.seals[artifact] = &seals[i]
		w.files = append(w.files, seals[i].File)
		w.mediaTypes[seals[i].File.Name] = artifact.MediaType
	}
}

func (w *writer) ship(data []byte, suffix string) pack.File {
	file := pack.NewFile(data, suffix)
	w.files = append(w.files, file)
	return file
}

// body ships the body of the assets that start at position first, and their receipts.
//
// The loaders compare the digests of a body and its assets but never recompute them, so they are those of the shipped
// text rather than of a canonical form.
func (w *writer) body(first int, assets []pack.Asset) {
	declared := w.Assets[first : first+len(assets)]
	outputs := w.Outputs[first : first+len(assets)]

	text := jsonout.Writer{Bytes: make([]byte, 0, 1024)}
	text.BeginObject()
	text.Member("schemaVersion").Word("2.0.0")
	text.Member("kind").Word("internal-text-package")
	text.Member("assets").BeginArray()
	for _, i := range orderByGUID(assets) {
		start := len(text.Item().Bytes)
		w.writeAsset(&text, &declared[i], &assets[i])
		outputs[i].Digest = sha256.Sum256(text.Bytes[start:])
	}
	text.EndArray()

	body := Body{Count: len(assets), Digest: sha256.Sum256(text.Bytes)}
	// The verify command of studio-0.3 refuses a body with a binding.
	if w.Inputs.Target == pack.Current {
		body.OutputSetDigest = outputSetDigest(declared, outputs)
		body.writeBinding(&text, staticScopeID, pack.Generation)
	}
	text.EndObject()
	body.File = w.ship(text.Bytes, pack.SuffixPack).Name
	w.Bodies = append(w.Bodies, body)

	for i, asset := range declared {
		if asset.Cooked {
			outputs[i].Receipt = w.ship(w.receipt(asset.GUID, &body), receiptSuffix).Name
		}
	}
}

// orderByGUID returns the positions of the assets, in the order of their GUIDs.
func orderByGUID(assets []pack.Asset) []int {
	order := make([]int, len(assets))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return assets[a].GUID.Compare(assets[b].GUID) })
	return order
}

func (w *writer) writeAsset(text *jsonout.Writer, declared *pack.Declared, asset *pack.Asset) {
	text.BeginObject()
	text.Member("guid").GUID(asset.GUID)
	text.Member("kind").String(declared.Kind)
	text.OptionalString("name", cmp.Or(declared.Name, asset.Name))
	text.Member("payload").Value(asset.Payload)
	text.Member("refs").Refs(asset.Refs)
	text.Member("artifacts").BeginObject()
	for i := range asset.Artifacts {
		artifact := &asset.Artifacts[i]
		writeDescriptor(text.Key(artifact.Key), artifact, w.seals[artifact], w.Inputs.Target)
	}
	text.EndObject()
	text.EndObject()
}

// outputSetDigest hashes the outputs of a body as its rows list them.
func outputSetDigest(declared []pack.Declared, outputs []Output) pack.SHA256 {
	text := jsonout.Writer{Bytes: make([]byte, 0, 384)}
	text.BeginArray()
	for i := range outputs {
		text.Item().Output(&declared[i], &outputs[i].Digest, outputs[i].Refs)
	}
	text.EndArray()
	return sha256.Sum256(text.Bytes)
}

// staticScopeID is the scope that the engine expects in the bodies of a static build.
const staticScopeID = "asset-runtime"

// writeBinding writes the last members of a body of the current target, which tie it to one publication.
func (b *Body) writeBinding(text *jsonout.Writer, scopeID string, generation int) {
	text.Member("scopeId").String(scopeID)
	text.Member("generation").Int(int64(generation))
	text.Member("digest").SHA256(&b.Digest)
	text.Member("outputSetDigest").SHA256(&b.OutputSetDigest)
}

// ending returns the text that follows the assets of a body of the current target.
func (b *Body) ending(scopeID string, generation int) []byte {
	var text jsonout.Writer
	text.EndArray()
	b.writeBinding(&text, scopeID, generation)
	text.EndObject()
	return text.Bytes
}

// Rebind returns one of the manifest's files as a dev server publishes it. A body of the current target gets the
// server's scope and generation in place of those of a static build. Any other file is returned as it is.
func (m *Manifest) Rebind(name string, file []byte, scopeID string, generation int) []byte {
	position := slices.IndexFunc(m.Bodies, func(body Body) bool { return body.File == name })
	if position < 0 || m.Inputs.Target != pack.Current {
		return file
	}
	body := &m.Bodies[position]
	assets := bytes.TrimSuffix(file, body.ending(staticScopeID, pack.Generation))
	return slices.Concat(assets, body.ending(scopeID, generation))
}
