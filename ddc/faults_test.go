package ddc

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestEveryFaultOfAPublish(t *testing.T) {
	for _, fault := range Faults {
		for n, hit := 0, true; hit; n++ {
			root, large := t.TempDir(), strings.Repeat("x", 100_000)
			s := Must(Open(root))
			Must(s.Write(entry("old", "old")))
			Check(s.Close())
			var err error
			hit = Inject(root, fault, n, nil, func() {
				_, err = s.Write(entry("a", large), entry("b", "b"), entry("c", "c"))
				_ = s.Close()
			})
			s = Must(Open(root))
			wantContent(t, s, "old", "old")
			if got, readErr := read(s, "a"); got != large && (err == nil || !errors.Is(readErr, ErrNotFound)) {
				t.Fatalf("%s at %d: the write gave %v, and then a read %v", fault, n, err, readErr)
			}
			Must(s.Write(entry("a", large), entry("b", "b"), entry("c", "c")))
			wantContent(t, s, "c", "c")
			Check(s.Trim(1 << 30))
			if status := Must(Must(ResolveBuildLayout(root)).Status(true)); status.Health != HealthReady || len(s.files("staging")) > 0 {
				t.Fatalf("%s at %d: %s", fault, n, JSON(status))
			}
		}
	}
}

// wantOneGeneration expects every asset to be current and intact in the same one of some versions, and the scope to go on working.
func wantOneGeneration(t *testing.T, root, when string, versions ...string) {
	t.Helper()
	sc := Must(OpenScope(root, "editor/main"))
	defer sc.Close()
	whole := slices.ContainsFunc(versions, func(version string) bool {
		for i := range 3 {
			if head, err := sc.Inspect(strconv.Itoa(i), NewKey(version, strconv.Itoa(i))); err != nil || head.State != Current {
				return false
			}
		}
		return true
	})
	if !whole {
		head, err := sc.Inspect("0", Key{})
		t.Fatalf("%s: none of %v is whole: %+v, %v", when, versions, head, err)
	}
	if err := publish(sc, 3, "next"); err != nil {
		t.Fatalf("%s: the next generation: %v", when, err)
	}
}

// generationAndCollection reports whether v2 was committed. The collection after it has a segment to compact.
func generationAndCollection(root string) (committed bool) {
	sc, err := OpenScope(root, "editor/main")
	if err != nil {
		return false
	}
	s, err := sc.NewSession(0)
	if err == nil {
		var extra *Candidate
		if extra, err = s.Begin("extra", NewKey("extra")); err == nil {
			err = errors.Join(s.Stage(extra, entry("", strings.Repeat("x", 5000))), s.Discard(extra))
		}
		_, stageErr := stage(s, 3, "v2")
		committed = errors.Join(err, stageErr) == nil && s.Commit() == nil
		_ = s.Close()
	}
	_, _ = sc.Collect(false)
	_ = sc.Close()
	return committed
}

func TestEveryFaultOfACommit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, fault := range Faults {
		for n, hit := 0, true; hit; n++ {
			root, platter, committed := t.TempDir(), NewPlatter(), false
			Inject(root, fault, 1<<30, platter.Observe, func() {
				sc := Must(OpenScope(root, "editor/main"))
				Check(errors.Join(publish(sc, 3, "v1"), sc.Close()))
			})
			hit = Inject(root, fault, n, platter.Observe, func() { committed = generationAndCollection(root) })
			versions, when := []string{"v2", "v1"}, fmt.Sprint(fault, " at ", n)
			if committed {
				versions = versions[:1]
			} else if !hit {
				t.Fatal("no commit, with no fault")
			}
			for i := 0; i < 6 && fault == Kill; i++ {
				after := t.TempDir()
				platter.LosePower(root, random).Write(after)
				wantOneGeneration(t, after, "power lost after a "+when, versions...)
				Check(os.RemoveAll(after))
			}
			wantOneGeneration(t, root, when, versions...)
		}
	}
}
