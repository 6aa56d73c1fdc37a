package action

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Inputs returns what is known of a cook before it runs, with the present digests of its closure.
// It reports false if a file of the closure cannot be read.
func (r *Reader) Inputs(ctx context.Context) (inputs cooked.Inputs, readable bool) {
	inputs = r.subject.Inputs
	inputs.Closure, readable = r.Present(ctx, inputs.Closure)
	return inputs, readable
}

// Present returns the digests that some reads have now. It reports false if one of them cannot be answered.
func (r *Reader) Present(ctx context.Context, reads []cooked.Read) ([]cooked.Read, bool) {
	now := slices.Clone(reads)
	for i := range now {
		var err error
		if now[i].Digest, err = r.digest(ctx, now[i], LookingUp); err != nil {
			return nil, false
		}
	}
	return now, true
}

// digest returns the present digest of a read, which is zero for what is absent.
// It reads only the files that the stat index cannot vouch for.
func (r *Reader) digest(ctx context.Context, read cooked.Read, purpose Purpose) (pack.Digest, error) {
	if read.Kind == cooked.ReadAsset {
		asset, err := r.others.asset(ctx, pack.MustGUID(read.Ref), purpose)
		if err != nil {
			return pack.Digest{}, unlessAbsent(err)
		}
		return asset.digest(), nil
	}
	if packageID, needed := packageOf(read); needed {
		if _, err := r.others.declaration(ctx, packageID, purpose); err != nil {
			return pack.Digest{}, unlessAbsent(err)
		}
	}
	if place, err := r.locate(ctx, read); err == nil && place.isFile {
		if digest, ok := r.pipeline.sources.Known(place.name); ok {
			r.pipeline.witness.saw(place.name, digest)
			return digest, nil
		}
	}
	found := r.peek(ctx, read)
	return found.Digest, unlessAbsent(found.err)
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// packageOf returns the package that must be found before a read can be answered.
func packageOf(read cooked.Read) (packageID pack.GUID, needed bool) {
	if read.Kind == cooked.ReadPackage {
		return pack.MustGUID(read.Ref), true
	}
	return read.Package, read.Package != pack.GUID{}
}

// peek is fetch for a look-up. Where many more readers than cores wait for the network, they take turns to digest
// files, and do not keep the large ones for the cook.
func (r *Reader) peek(ctx context.Context, read cooked.Read) *answer {
	const largeBytes = 1 << 20
	if !r.Crowded {
		return r.fetch(ctx, read)
	}
	select {
	case r.pipeline.digesting <- struct{}{}:
		defer func() { <-r.pipeline.digesting }()
	case <-ctx.Done():
		return &answer{err: context.Cause(ctx)}
	}
	found := r.fetch(ctx, read)
	if len(found.Data) > largeBytes {
		read.Digest = pack.Digest{}
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.answers, read)
		r.droppedLarge = true
	}
	return found
}

// Quick reports whether the subject's producer says that cooking it takes less time than asking a remote cache.
// Every machine decides alike.
func (r *Reader) Quick(ctx context.Context) bool {
	quick, knows := r.pipeline.producers[r.subject.Producer].(producer.Quick)
	if !knows {
		return false
	}
	if !r.subject.Imported() {
		needsCooker := func(asset pack.Declared) bool { return asset.Cooked && r.pipeline.cookers[asset.Kind] != nil }
		return !slices.ContainsFunc(r.subject.Assets, needsCooker) && quick.Quick(jsondoc.Value{}, 0)
	}
	sidecar := r.subject.document.Load()
	if sidecar == nil {
		sidecar = r.pipeline.Declare(r.subject.Stored, nil).document.Load()
	}
	return sidecar == nil || quick.Quick(sidecar.Root.Get("importSettings"), r.sourceBytes(ctx))
}

// sourceBytes returns the size of the subject's source, which it reads only if that is small or unknown.
func (r *Reader) sourceBytes(ctx context.Context) int {
	if r.droppedLarge {
		return math.MaxInt
	}
	read := cooked.Read{Ref: r.subject.Source}
	if place, err := r.locate(ctx, read); err == nil {
		if size, known := r.pipeline.sources.KnownSize(place.name); known {
			return int(size)
		}
	}
	return len(r.peek(ctx, read).Data)
}

const unreadableCause = "one of its files cannot be read"

// ChangeSince words how the inputs of an earlier cook differ from the present ones, which Inputs gave.
// It returns "" if they do not.
func (r *Reader) ChangeSince(ctx context.Context, earlier, now *cooked.Inputs) string {
	switch {
	case earlier.Target != now.Target:
		return fmt.Sprintf("the target changed from %s to %s", earlier.Target, now.Target)
	case earlier.Features != now.Features:
		return fmt.Sprintf("the loader features changed from %s to %s", earlier.Features, now.Features)
	case earlier.Declaration != now.Declaration:
		return "the declaration changed"
	case earlier.Settings != now.Settings:
		return "a rule or the profile changed its settings"
	case earlier.ProducerVersion != now.ProducerVersion:
		return fmt.Sprintf("its producer changed from version %s to %s", earlier.ProducerVersion, now.ProducerVersion)
	case earlier.ProducerIdentity != now.ProducerIdentity:
		return "its plugin or JavaScript engine changed"
	case len(earlier.Closure) != len(now.Closure):
		return unreadableCause
	}
	var causes []string
	for i, before := range earlier.Closure {
		if after := now.Closure[i]; after != before {
			causes = append(causes, change(before, after))
		}
	}
	// Assets come last, and only while all else is the same. Asking for one waits for its cook, and a cook with other
	// inputs might not read it at all.
	for _, ofAssets := range []bool{false, true} {
		for _, before := range earlier.Reads {
			if (before.Kind == cooked.ReadAsset) != ofAssets || ofAssets && len(causes) > 0 {
				continue
			}
			after, err := r.readAgain(ctx, before)
			if errors.Is(err, errForgotten) {
				return err.Error()
			}
			if err != nil {
				return unreadableCause
			}
			if after != before {
				causes = append(causes, r.wordChange(ctx, before, after))
			}
		}
	}
	causes = slices.Compact(causes) // Each row of a Pack may have met the same change in a plugin's memory.
	return strings.Join(causes, "; ")
}

// readAgain returns an earlier cook's read with its present digest.
func (r *Reader) readAgain(ctx context.Context, read cooked.Read) (_ cooked.Read, err error) {
	purpose := ExpectingPresent
	if read.Absent() && read.Package == (pack.GUID{}) {
		purpose = ExpectingAbsent
	}
	read.Digest, err = r.digest(ctx, read, purpose)
	return read, err
}

// wordChange looks into a plugin's memory for the very thing that has changed.
func (r *Reader) wordChange(ctx context.Context, before, after cooked.Read) string {
	if before.Kind == cooked.ReadMemory {
		if words := r.pipeline.memoryChange(ctx, before.Digest); words != "" {
			return words + ", which its plugin had looked at"
		}
	}
	return change(before, after)
}

func change(before, after cooked.Read) string {
	switch {
	case after.Ref != before.Ref:
		return "its source is now " + after.Ref
	case after.Absent():
		return after.String() + " was removed"
	case before.Absent():
		return after.String() + " appeared"
	default:
		return after.String() + " changed"
	}
}
