package release

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/kind"
)

// A Cost is what a new player pays to load one scene: the index, the scene, and all that its refs lead to.
// A file counts once however many assets have it, and each texture and mesh is one copy on the GPU.
type Cost struct {
	SentBytes int64 `json:"sentBytes"`
	Requests  int   `json:"requests"`
	GPUBytes  int64 `json:"gpuBytes"`
}

// A Scene is one with its cost.
type Scene struct {
	Link
	SourcePath string `json:"sourcePath"`
	Cost
	SentIsEstimate bool `json:"sentIsEstimate,omitzero"`
	// Was is the cost in the baseline of a Diff, if that tells it.
	Was *Cost `json:"was,omitzero"`
}

// A Weight is what a whole release costs its players.
type Weight struct {
	// SentBytes counts the index, the bodies and the artifacts as sent. No runtime fetches a receipt.
	SentBytes int64 `json:"sentBytes"`
	// SentIsEstimate says that the release is so large that its large files were sampled.
	SentIsEstimate bool `json:"sentIsEstimate"`
	// Scenes has the largest download first.
	Scenes []Scene `json:"scenes"`
}

// Weigh returns the weight of the release. A damaged file does not fail it. It is not safe for concurrent use.
func (r *Release) Weigh(ctx context.Context) (Weight, error) {
	if err := r.tryLoading(ctx, r.bodies); err != nil {
		return Weight{}, err
	}
	total, err := r.scale.weigh(ctx, r, r.downloadsFor(r.Assets))
	if err != nil {
		return Weight{}, err
	}
	scenes := r.price(&r.scale, r.scenes())
	return Weight{SentBytes: total.bytes, SentIsEstimate: total.estimated, Scenes: scenes}, nil
}

func (r *Release) scenes() []*Asset {
	return slices.DeleteFunc(slices.Clone(r.Assets), func(a *Asset) bool { return a.Kind != kind.Scene })
}

// reach returns some assets and all that their refs lead to, each once. It calls arrive with each round of new assets
// before it follows their refs.
func (r *Release) reach(roots []*Asset, arrive func([]*Asset)) []*Asset {
	reached := slices.Clone(roots)
	seen := make(map[*Asset]bool, len(roots))
	for _, a := range roots {
		seen[a] = true
	}
	for followed := 0; followed < len(reached); {
		round := reached[followed:]
		followed = len(reached)
		arrive(round)
		for _, a := range round {
			if kind.DefersRefs(a.Kind) {
				continue
			}
			for _, ref := range a.Refs {
				if next := r.byGUID[ref]; next != nil && !seen[next] {
					seen[next] = true
					reached = append(reached, next)
				}
			}
		}
	}
	return reached
}

// loadReached is reach, which loads the bodies on its way and no others. The fault of each stays in its err.
func (r *Release) loadReached(ctx context.Context, roots []*Asset) ([]*Asset, error) {
	reached := r.reach(roots, func(round []*Asset) {
		_ = each(ctx, round, func(_ int, a *Asset) { _ = r.load(a.body) }) // The context is asked below.
	})
	return reached, context.Cause(ctx)
}

// loadedWith returns a scene and all that is loaded with it, whose bodies must be loaded here too.
func (r *Release) loadedWith(scene *Asset) []*Asset {
	return r.reach([]*Asset{scene}, func([]*Asset) {})
}

// downloadsFor returns the index and each file of some loaded assets, once. An asset needs all of its body, but not
// the artifacts of the other assets in it.
func (r *Release) downloadsFor(assets []*Asset) []File {
	files := []File{r.indexFile()}
	listed := map[string]bool{}
	add := func(file File) {
		if !listed[file.Name] {
			listed[file.Name] = true
			files = append(files, file)
		}
	}
	for _, a := range assets {
		add(a.body.File)
		for _, artifact := range a.Artifacts {
			add(artifact)
		}
	}
	return files
}

// price returns the costs of some scenes, the largest download first. The scale must have weighed their files.
func (r *Release) price(s *scale, scenes []*Asset) []Scene {
	priced := make([]Scene, len(scenes))
	gpuBytes := map[*Asset]int64{}
	for i, scene := range scenes {
		assets := r.loadedWith(scene)
		files := r.downloadsFor(assets)
		download := s.sum(files)
		cost := Cost{SentBytes: download.bytes, Requests: len(files)}
		for _, a := range assets {
			if _, known := gpuBytes[a]; !known {
				gpuBytes[a] = r.GPUBytes(a)
			}
			cost.GPUBytes += gpuBytes[a]
		}
		priced[i] = Scene{Link: scene.link(), SourcePath: scene.SourcePath, Cost: cost, SentIsEstimate: download.estimated}
	}
	slices.SortStableFunc(priced, func(a, b Scene) int { return cmp.Compare(b.SentBytes, a.SentBytes) })
	return priced
}

// SceneColumns are the titles of a table of Scene.Cells.
var SceneColumns = []string{"Scene", "Source", "Download", "Requests", "GPU memory"}

// Cells words a scene for a table. A figure that differs from the baseline's comes after that one.
func (s Scene) Cells() []string {
	figures := s.figures(s.SentIsEstimate)
	if s.Was != nil {
		for i, earlier := range s.Was.figures(s.SentIsEstimate) {
			if earlier != figures[i] {
				figures[i] = earlier + " → " + figures[i]
			}
		}
	}
	return append([]string{cmp.Or(s.Name, s.GUID), s.SourcePath}, figures...)
}

func (c Cost) figures(estimated bool) []string {
	return []string{SentSize(c.SentBytes, estimated), strconv.Itoa(c.Requests), Size(c.GPUBytes)}
}
