package release

import (
	"context"
	"slices"
)

// changedScenes returns the scenes that load something from a fresh body, each with what it cost in the baseline.
func (r *Release) changedScenes(ctx context.Context, baseline *Release, fresh []*body) ([]Scene, error) {
	if len(fresh) == 0 {
		return nil, nil
	}
	scenes := r.scenes()
	if _, err := r.loadReached(ctx, scenes); err != nil {
		return nil, err
	}
	isFresh := setOf(fresh)
	scenes = slices.DeleteFunc(scenes, func(scene *Asset) bool {
		return !slices.ContainsFunc(r.loadedWith(scene), func(a *Asset) bool { return isFresh[a.body] })
	})
	if err := r.weighScenes(ctx, &r.scale, scenes); err != nil {
		return nil, err
	}
	earlier, err := baseline.costsOf(ctx, &r.scale, scenes)
	if err != nil {
		return nil, err
	}
	changed := r.price(&r.scale, scenes)
	for i := range changed {
		changed[i].Was = earlier[changed[i].GUID]
	}
	return changed, nil
}

// weighScenes readies a scale for the price of some scenes.
func (r *Release) weighScenes(ctx context.Context, s *scale, scenes []*Asset) error {
	reached, err := r.loadReached(ctx, scenes)
	if err != nil || len(reached) == 0 {
		return err
	}
	_, err = s.weigh(ctx, r, r.downloadsFor(reached))
	return err
}

// costsOf returns, by GUID, what the scenes of a later release cost in this one. It leaves out those that this one
// does not have whole, as when it is only an index.
func (r *Release) costsOf(ctx context.Context, s *scale, later []*Asset) (map[string]*Cost, error) {
	costs := map[string]*Cost{}
	var scenes []*Asset
	for _, scene := range later {
		own := r.byGUID[scene.GUID]
		switch {
		case own == nil || own.Kind != scene.Kind:
		case r.recorded != nil:
			costs[own.GUID.String()] = own.recordedCost
		default:
			scenes = append(scenes, own)
		}
	}
	if _, err := r.loadReached(ctx, scenes); err != nil {
		return nil, err
	}
	scenes = slices.DeleteFunc(scenes, func(scene *Asset) bool {
		return slices.ContainsFunc(r.loadedWith(scene), func(a *Asset) bool { return a.body.err != nil })
	})
	if err := r.weighScenes(ctx, s, scenes); err != nil {
		return nil, err
	}
	for _, scene := range r.price(s, scenes) {
		costs[scene.GUID] = &scene.Cost
	}
	return costs, nil
}
