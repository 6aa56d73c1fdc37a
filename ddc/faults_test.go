package ddc

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestEveryFaultOfACommit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, fault := range Faults {
		n := 0
		for commitWithFault(t, fault, n, random) {
			n++
		}
	}
}

// commitWithFault reports whether the commit and the collection got as far as their nth file operation.
func commitWithFault(t *testing.T, fault Fault, n int, random *rand.Rand) (hit bool) {
	root := t.TempDir()
	platter := NewPlatter()
	Inject(root, fault, 1<<30, platter.Observe, func() {
		sc := Must(OpenScope(root, "editor/main"))
		Check(errors.Join(publishAssets(sc, 3, "v1"), sc.Close()))
	})
	var committed bool
	hit = Inject(root, fault, n, platter.Observe, func() { committed = commitAndCollect(root) })
	if !committed && !hit {
		t.Fatal("there was no commit, with no fault")
	}
	versions := []string{"v2"}
	if !committed {
		versions = append(versions, "v1")
	}
	when := fmt.Sprint(fault, " at ", n)
	for i := 0; i < 6 && fault == Kill; i++ {
		after := t.TempDir()
		platter.LosePower(root, random).Write(after)
		wantOneGeneration(t, after, "power lost after a "+when, versions)
		Check(os.RemoveAll(after))
	}
	wantOneGeneration(t, root, when, versions)
	return hit
}

// commitAndCollect reports whether v2 was committed. A discarded entry gives the collection a segment to compact.
func commitAndCollect(root string) (committed bool) {
	sc, err := OpenScope(root, "editor/main")
	if err != nil {
		return false
	}
	defer sc.Close()
	defer sc.Collect(false) //nolint:errcheck // The caller judges what a failed collection leaves.
	s, err := sc.NewSession(0)
	if err != nil {
		return false
	}
	defer s.Close()
	extra, err := s.Begin("extra", NewKey("extra"))
	if err == nil {
		err = errors.Join(s.Stage(extra, entry("", strings.Repeat("x", 5000))), s.Discard(extra))
	}
	_, stageErr := stageAssets(s, 3, "v2")
	return errors.Join(err, stageErr) == nil && s.Commit() == nil
}

// wantOneGeneration expects every asset to be current and intact in the same one of some versions, and the scope to go
// on working.
func wantOneGeneration(t *testing.T, root, when string, versions []string) {
	t.Helper()
	sc := Must(OpenScope(root, "editor/main"))
	defer sc.Close()
	whole := func(version string) bool {
		for _, guid := range []string{"0", "1", "2"} {
			if head, err := sc.Inspect(guid, NewKey(version, guid)); err != nil || head.State != Current {
				return false
			}
		}
		return true
	}
	if !slices.ContainsFunc(versions, whole) {
		head, err := sc.Inspect("0", Key{})
		t.Fatalf("%s: none of %v is whole: %+v, %v", when, versions, head, err)
	}
	if err := publishAssets(sc, 3, "next"); err != nil {
		t.Fatalf("%s: the next generation: %v", when, err)
	}
}
