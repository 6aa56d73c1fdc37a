package release

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

const (
	baselineFamily = "packcook-baseline/"
	baselineSchema = baselineFamily + "1"
	// baselineDigestLength is how much of an asset's digest a baseline keeps.
	baselineDigestLength = len("sha256:") + 16
)

// A baselineAsset is one line of a baseline. Users check baselines in, so every later release must read this form.
type baselineAsset struct {
	Link
	SourcePath string            `json:"sourcePath"`
	Bytes      int64             `json:"bytes"`
	Digest     string            `json:"digest"`
	Inputs     map[string]string `json:"inputs"`
	// Files has the shortDigest of the identity of the asset's body and of each of its artifacts.
	Files []string `json:"files"`
	// Scene is the cost of a scene. Its SentBytes leave out the index, or every edit would change every scene's line.
	// A baseline need not have it.
	Scene *Cost `json:"scene,omitzero"`
}

func (a *Asset) forBaseline() baselineAsset {
	line := baselineAsset{
		Link:       a.link(),
		SourcePath: a.SourcePath,
		Bytes:      a.Bytes,
		Digest:     a.Digest[:min(len(a.Digest), baselineDigestLength)],
		Inputs:     texts(a.Inputs),
	}
	for _, file := range append([]File{a.body.File}, a.Artifacts...) {
		line.Files = append(line.Files, shortDigest([]byte(file.identity())))
	}
	return line
}

// Baseline returns a small file that stands for the release in a Diff.
// It has one line for each asset, so that it reads and merges well in version control.
func (r *Release) Baseline(ctx context.Context) ([]byte, error) {
	if err := r.Load(ctx); err != nil {
		return nil, err
	}
	weight, err := r.Weigh(ctx)
	if err != nil {
		return nil, err
	}
	indexBytes := r.scale.sum([]File{r.indexFile()}).bytes
	costs := map[string]*Cost{}
	for _, scene := range weight.Scenes {
		scene.SentBytes -= indexBytes
		costs[scene.GUID] = &scene.Cost
	}
	var lines []string
	for _, a := range r.Assets {
		recorded := a.forBaseline()
		recorded.Scene = costs[recorded.GUID]
		line, err := json.Marshal(recorded, json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		lines = append(lines, string(line))
	}
	slices.Sort(lines)
	const layout = `{"schemaVersion":%q,"index":%q,"indexSentBytes":%d,"assets":[` + "\n%s\n]}\n"
	index := shortDigest([]byte(r.indexIdentity()))
	return fmt.Appendf(nil, layout, baselineSchema, index, indexBytes, strings.Join(lines, ",\n")), nil
}

func (r *Release) parseBaseline(c *pack.Checker, root jsondoc.Value) {
	c.Hint = "write it again with packcook gate --write-baseline, or use the packcook that wrote it"
	c.OneOf(root.Get("schemaVersion"), baselineSchema)
	c.Array(root.Get("assets"))
	r.recorded = map[string]bool{c.Text(root.Get("index")): true}
	for _, line := range root.Get("assets").Items() {
		size, _ := c.Integer(line.Get("bytes"), 0, pack.Unbounded)
		r.add(c, line.Get("guid"), &Asset{
			Kind:       c.Text(line.Get("kind")),
			Name:       line.Get("name").Text(),
			SourcePath: line.Get("sourcePath").Text(),
			Bytes:      int64(size),
			Digest:     c.Text(line.Get("digest")),
			Inputs:     line.Get("inputs"),

			recordedCost: parseCost(c, line.Get("scene"), root.Get("indexSentBytes")),
		})
		c.Filled(line.Get("files"))
		for _, file := range line.Get("files").Items() {
			r.recorded[c.Text(file)] = true
		}
	}
}

// parseCost returns nil for a line that has no cost.
func parseCost(c *pack.Checker, cost, indexBytes jsondoc.Value) *Cost {
	if !cost.Exists() {
		return nil
	}
	amount := func(value jsondoc.Value) int64 {
		number, _ := c.Integer(value, 0, pack.Unbounded)
		return int64(number)
	}
	return &Cost{
		SentBytes: amount(cost.Get("sentBytes")) + amount(indexBytes),
		Requests:  int(amount(cost.Get("requests"))),
		GPUBytes:  amount(cost.Get("gpuBytes")),
	}
}

// RefuseBaseline fails if the release is only a baseline, which can be nothing but the earlier side of a Diff.
func (r *Release) RefuseBaseline() error {
	if r.recorded == nil {
		return nil
	}
	hint := "give it as --baseline"
	return pack.Fault(diag.CatalogInvalid, r.Location, "a release", "a baseline, which has no files", hint).
		Saying("%s is a baseline, which has no files, and not a release", r.Location)
}
