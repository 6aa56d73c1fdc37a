package release

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

const (
	baselineFamily = "packcook-baseline/"
	baselineSchema = baselineFamily + "1"
)

type baselineAsset struct {
	Link
	SourcePath string            `json:"sourcePath"`
	Bytes      int64             `json:"bytes"`
	Digest     string            `json:"digest"`
	Inputs     map[string]string `json:"inputs"`
	// Files has the shortDigest of the identity of each.
	Files []string `json:"files"`
}

// Baseline returns a small file that stands for the release in a Diff. It has a line for each asset, to be checked in.
func (r *Release) Baseline(ctx context.Context) ([]byte, error) {
	if err := r.Load(ctx); err != nil {
		return nil, err
	}
	var lines []string
	for _, a := range r.Assets {
		record := baselineAsset{a.link(), a.SourcePath, a.Bytes, a.Digest[:min(len(a.Digest), len("sha256:")+16)], a.Inputs, nil}
		for _, file := range append([]File{a.body.File}, a.Artifacts...) {
			record.Files = append(record.Files, shortDigest([]byte(file.identity())))
		}
		line, err := json.Marshal(record, json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		lines = append(lines, string(line))
	}
	slices.Sort(lines)
	index := shortDigest([]byte(indexIdentity(r.index)))
	return []byte(`{"schemaVersion":"` + baselineSchema + `","index":"` + index + `","assets":[` + "\n" + strings.Join(lines, ",\n") + "\n]}\n"), nil
}

func (r *Release) parseBaseline(c *pack.Checker, root jsondoc.Value) {
	c.Hint = "write it again with packcook gate --write-baseline, or use the packcook that wrote it"
	c.OneOf(root.Get("schemaVersion"), baselineSchema)
	c.Array(root.Get("assets"))
	r.recorded = map[string]bool{c.Text(root.Get("index")): true}
	for _, item := range root.Get("assets").Items() {
		size, _ := c.Integer(item.Get("bytes"), 0, pack.Unbounded)
		r.add(c, item.Get("guid"), &Asset{
			Kind: c.Text(item.Get("kind")), Name: item.Get("name").Text(), SourcePath: item.Get("sourcePath").Text(),
			Bytes: int64(size), Digest: c.Text(item.Get("digest")), Inputs: texts(item.Get("inputs")),
		})
		c.Filled(item.Get("files"))
		for _, file := range item.Get("files").Items() {
			r.recorded[c.Text(file)] = true
		}
	}
}

// RefuseBaseline fails if the release is only a baseline, which is good for nothing but the earlier side of a Diff.
func (r *Release) RefuseBaseline() error {
	if r.recorded == nil {
		return nil
	}
	return pack.Fault(pack.CodeCatalogInvalid, r.Location, "a release", "a baseline, which has no files", "give it as --baseline")
}
