package cooked

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// MaxBodyAssets is the most assets in one Pack v2 body; a larger declaration
// gets several. Each row of the current target lists all the outputs of its
// body, so without a bound the index would grow quadratically.
const MaxBodyAssets = 32

var staticScope = appendScope(nil, "asset-runtime", pack.Generation)

func appendScope(text []byte, scopeID string, generation int) []byte {
	return strconv.AppendInt(append(jsondoc.AppendMember(text, `,"scopeId":`, scopeID), `,"generation":`...), int64(generation), 10)
}

// Rebind returns a body of the current target as a dev server publishes it.
func Rebind(body []byte, scopeID string, generation int) []byte {
	at := bytes.LastIndex(body, staticScope)
	return slices.Concat(body[:at], appendScope(nil, scopeID, generation), body[at+len(staticScope):])
}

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

// body writes the assets that start at position first. The loaders compare
// these digests but never recompute them, so they are of the shipped text
// rather than of a canonical form.
func (w *writer) body(first int, assets []pack.Asset) {
	declared, outputs := w.Assets[first:first+len(assets)], w.Outputs[first:first+len(assets)]
	byGUID := make([]int, len(assets))
	for i := range byGUID {
		byGUID[i] = i
	}
	slices.SortFunc(byGUID, func(a, b int) int { return assets[a].GUID.Compare(assets[b].GUID) })

	text := append(make([]byte, 0, 1024), `{"schemaVersion":"2.0.0","kind":"internal-text-package","assets":`...)
	text = jsondoc.AppendList(text, byGUID, func(text []byte, i *int) []byte {
		start := len(text)
		text = w.appendAsset(text, &declared[*i], &assets[*i])
		outputs[*i].Digest = sha256.Sum256(text[start:])
		return text
	})
	body := Body{Count: len(assets), Digest: sha256.Sum256(text)}
	if w.Inputs.Target == pack.Current { // the 0.3 verify command refuses these fields
		body.OutputSetDigest = sha256.Sum256(AppendOutputs(make([]byte, 0, 384), declared, outputs))
		text = append(text, staticScope...)
		text = body.Digest.AppendJSON(append(text, `,"digest":`...))
		text = body.OutputSetDigest.AppendJSON(append(text, `,"outputSetDigest":`...))
	}
	body.File = w.ship(append(text, '}'), pack.SuffixPack).Name
	w.Bodies = append(w.Bodies, body)

	for i, asset := range declared {
		if asset.Cooked {
			outputs[i].Receipt = w.ship(w.receipt(asset.GUID, body.Digest), ".receipt.json").Name
		}
	}
}

func (w *writer) appendAsset(text []byte, declared *pack.Declared, asset *pack.Asset) []byte {
	text = asset.GUID.AppendJSON(append(text, `{"guid":`...))
	text = jsondoc.AppendMember(text, `,"kind":`, declared.Kind)
	if name := cmp.Or(declared.Name, asset.Name); name != "" {
		text = jsondoc.AppendMember(text, `,"name":`, name)
	}
	text = asset.Payload.AppendTo(append(text, `,"payload":`...))
	text = AppendRefs(append(text, `,"refs":`...), asset.Refs)
	text = append(text, `,"artifacts":{`...)
	for i := range asset.Artifacts {
		if i > 0 {
			text = append(text, ',')
		}
		artifact := &asset.Artifacts[i]
		text = appendDescriptor(text, artifact, w.seals[artifact], w.Inputs.Target)
	}
	return append(text, "}}"...)
}

// AppendRefs appends the GUIDs of refs as a JSON array.
func AppendRefs(dst []byte, refs []pack.Ref) []byte {
	return jsondoc.AppendList(dst, refs, func(dst []byte, ref *pack.Ref) []byte { return ref.GUID.AppendJSON(dst) })
}

// AppendOutputs appends the `outputs` array of a publication record. Its keys
// are sorted, which makes it the engine's own input to outputSetDigest.
func AppendOutputs(dst []byte, declared []pack.Declared, outputs []Output) []byte {
	position := 0
	return jsondoc.AppendList(dst, outputs, func(dst []byte, output *Output) []byte {
		asset := &declared[position]
		position++
		dst = output.Digest.AppendJSON(append(dst, `{"digest":`...))
		dst = asset.GUID.AppendJSON(append(dst, `,"guid":`...))
		dst = jsondoc.AppendMember(dst, `,"kind":`, asset.Kind)
		dst = append(AppendRefs(append(dst, `,"refs":`...), output.Refs), `,"sourceKey":`...)
		if asset.SourceKey == "" {
			return append(asset.GUID.AppendJSON(dst), '}')
		}
		return append(jsondoc.AppendQuote(dst, asset.SourceKey), '}')
	})
}
