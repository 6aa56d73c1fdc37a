package cooked

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/packcook/packcook/internal/format/jsonout"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
)

// appendBody fills in one of m.Bodies, and appends its file and the receipts of its members. texts has that of each
// asset, by position.
//
// The loaders compare the digests of a body and its assets but never recompute them, so they are those of the shipped
// text rather than of a canonical form.
func (m *Manifest) appendBody(files []pack.File, position int, members []int, texts [][]byte) []pack.File {
	const besidesAssets = 320
	text := jsonout.Writer{Bytes: make([]byte, 0, loadOf(members, texts).bytes+len(members)+besidesAssets)}
	text.BeginObject()
	text.Member("schemaVersion").Word("2.0.0")
	text.Member("kind").Word("internal-text-package")
	text.Member("assets").BeginArray()
	for _, i := range m.orderByGUID(members) {
		text.Item()
		text.Bytes = append(text.Bytes, texts[i]...)
	}
	text.EndArray()

	body := &m.Bodies[position]
	body.Digest = sha256.Sum256(text.Bytes)
	// The verify command of studio-0.3 refuses a body with a binding.
	if m.Inputs.Target == pack.Current {
		body.OutputSetDigest = m.outputSetDigest(members)
		body.writeBinding(&text, cmp.Or(m.Scope, staticScopeID), packfile.Generation)
	}
	text.EndObject()
	file := pack.NewFile(text.Bytes, pack.SuffixPack)
	body.File = file.Name
	files = append(files, file)

	for _, i := range members {
		if m.Assets[i].Cooked {
			receipt := pack.NewFile(m.receipt(i), ReceiptSuffix)
			m.Outputs[i].Receipt = receipt.Name
			files = append(files, receipt)
		}
	}
	return files
}

// orderByGUID returns some positions in the order of their assets' GUIDs.
func (m *Manifest) orderByGUID(positions []int) []int {
	order := slices.Clone(positions)
	slices.SortFunc(order, func(a, b int) int { return m.Assets[a].GUID.Compare(m.Assets[b].GUID) })
	return order
}

// outputSetDigest hashes the outputs of a body as its rows list them.
func (m *Manifest) outputSetDigest(members []int) pack.SHA256 {
	text := jsonout.Writer{Bytes: make([]byte, 0, 384)}
	text.BeginArray()
	for _, i := range members {
		text.Item().Output(&m.Assets[i], &m.Outputs[i].Digest, m.Outputs[i].Refs)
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
	return m.Bodies[position].rebind(file, scopeID, generation)
}

func (b *Body) rebind(file []byte, scopeID string, generation int) []byte {
	assets := bytes.TrimSuffix(file, b.ending(staticScopeID, packfile.Generation))
	return slices.Concat(assets, b.ending(scopeID, generation))
}

// InScope returns the manifest as a build ships it to a game whose binding has a scope of its own, and by their
// positions the files that differ. read gives one of the cook's files.
func (m *Manifest) InScope(scopeID string, read func(int) ([]byte, error)) (*Manifest, map[int]pack.File, error) {
	scoped := *m
	scoped.Scope = scopeID
	scoped.Bodies = slices.Clone(m.Bodies)
	scoped.Files = slices.Clone(m.Files)
	positions := make(map[string]int, len(m.Files))
	for position, file := range m.Files {
		positions[file.Name] = position
	}
	files := map[int]pack.File{}
	for i, body := range m.Bodies {
		if body.isUnwritten() {
			continue
		}
		position := positions[body.File]
		text, err := read(position)
		if err != nil {
			return nil, nil, err
		}
		files[position] = pack.NewFile(body.rebind(text, scopeID, packfile.Generation), pack.SuffixPack)
		scoped.Files[position] = files[position].FileInfo
		scoped.Bodies[i].File = files[position].Name
	}
	return &scoped, files, nil
}
