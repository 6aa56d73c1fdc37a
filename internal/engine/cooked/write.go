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

// WriteOptions say how a cook's assets become files.
type WriteOptions struct {
	// Seals has those of the artifacts that are sealed already. The rest are sealed on up to Jobs goroutines.
	Seals *Seals
	Jobs  int
	// Fold lets the link step replace the declaration's textures and samplers with equal ones, and others with its.
	Fold bool
}

// Write turns the assets, which match m.Assets by position, into files: artifacts, Pack v2 bodies and receipts. It
// fills in the rest of m.Outputs, and m.Bodies and m.Files. A body that folding may change is left for Link to write.
func (m *Manifest) Write(assets []pack.Asset, options WriteOptions) []pack.File {
	w := writer{Manifest: m}
	w.seal(assets, options)
	texts := make([][]byte, len(assets))
	for i := range assets {
		var content int
		texts[i], content = w.textOf(&m.Assets[i], &assets[i])
		m.Outputs[i].Digest = sha256.Sum256(texts[i])
		if options.Fold && isFoldable(&m.Assets[i], &assets[i]) {
			m.Outputs[i].Content = sha256.Sum256(append([]byte(m.Assets[i].Kind), texts[i][content:]...))
		}
	}
	if options.Fold {
		m.noteRelocations(assets, texts)
	}
	m.cutBodies(texts)
	for body, members := range m.members() {
		if !m.hasRelocations(members) {
			w.files = m.appendBody(w.files, body, members, texts)
			continue
		}
		for _, i := range members {
			m.Outputs[i].Text = texts[i]
		}
	}
	return w.list()
}

// A writer gathers the files of one manifest.
type writer struct {
	*Manifest
	files []pack.File
	seals map[*pack.Artifact]*Seal
	// mediaTypes has that of each artifact, by the name of its file.
	mediaTypes map[string]string
}

// seal ships every artifact of the assets.
func (w *writer) seal(assets []pack.Asset, options WriteOptions) {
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
	_ = parallel.Do(context.Background(), options.Jobs, len(artifacts), func(i int) { // The context never ends.
		seals[i] = options.Seals.of(artifacts[i], w.Inputs.Loader)
	})
	w.seals = make(map[*pack.Artifact]*Seal, len(artifacts))
	w.mediaTypes = make(map[string]string, len(artifacts))
	for i, artifact := range artifacts {
		w.seals[artifact] = &seals[i]
		w.files = append(w.files, seals[i].File)
		w.mediaTypes[seals[i].File.Name] = artifact.MediaType
	}
}

// list puts the files into the manifest, each once, and returns them in the same order.
func (w *writer) list() []pack.File {
	slices.SortFunc(w.files, func(a, b pack.File) int { return bytes.Compare(a.Digest[:], b.Digest[:]) })
	w.files = slices.CompactFunc(w.files, func(a, b pack.File) bool { return a.Name == b.Name })
	for _, file := range w.files {
		w.Files = append(w.Files, file.FileInfo)
		w.MediaTypes = append(w.MediaTypes, w.mediaTypes[file.Name])
	}
	return w.files
}

// textOf returns an asset as its body has it, and the offset at which its identity ends and its content starts.
func (w *writer) textOf(declared *pack.Declared, asset *pack.Asset) (_ []byte, content int) {
	text := jsonout.Writer{Bytes: make([]byte, 0, 512)}
	text.BeginObject()
	text.Member("guid").GUID(asset.GUID)
	text.Member("kind").String(declared.Kind)
	text.OptionalString("name", cmp.Or(declared.Name, asset.Name))
	content = len(text.Bytes)
	text.Member("payload").Value(asset.Payload)
	text.Member("refs").Refs(asset.Refs)
	text.Member("artifacts").BeginObject()
	for i := range asset.Artifacts {
		artifact := &asset.Artifacts[i]
		writeDescriptor(text.Key(artifact.Key), artifact, w.seals[artifact], w.Inputs.Target)
	}
	text.EndObject()
	text.EndObject()
	return text.Bytes, content
}
