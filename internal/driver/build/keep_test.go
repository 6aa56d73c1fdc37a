package build_test

import (
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

const day = 24 * time.Hour

func keepingForADay(t *testing.T) *site {
	s := newSite(t)
	s.Keep = day
	return s
}

func TestAFileAgesFromWhenItsIndexWasReplaced(t *testing.T) {
	s := keepingForADay(t)
	first := s.release("one")
	s.matchesCold("with nothing to keep")
	s.wait(30 * day)
	second := s.release("two")
	s.wait(day - time.Second)
	s.release("three")
	s.expect("a second before its time", true, first, second)

	s.wait(time.Second)
	s.build()
	s.expect("at its time", false, first)
	s.expect("a second after its index was replaced", true, second)
	s.wait(day)
	s.build()
	s.matchesCold("once all have expired")
}

func TestOnlyTimeAgesAKeptFile(t *testing.T) {
	for name, meanwhile := range map[string]func(*site){
		"a build with no change": (*site).build,
		"a deleted cache": func(s *site) {
			Check(os.RemoveAll(s.BuildCacheRoot))
			s.build()
		},
		"a failed build that took the file up again": func(s *site) {
			s.edit("one")
			Files{"assets/z.pack.json": Pack(Asset(9, "prop", Object{}, GUID(99)))}.Write(s.Project)
			if s.try() == nil {
				s.t.Fatal("a dangling ref passed")
			}
			Check(os.Remove(s.Project + "/assets/z.pack.json"))
			s.edit("two")
		},
	} {
		s := keepingForADay(t)
		first := s.release("one")
		s.release("two")
		s.wait(day / 2)
		before := Read(s.Out, true)
		meanwhile(s)
		Same(t, name, Read(s.Out, true), before)
		s.wait(day / 2)
		s.build()
		s.expect(name, false, first)
	}
}

func TestAFileThatReturnsAgesAnew(t *testing.T) {
	s := keepingForADay(t)
	first := s.release("one")
	s.release("two")
	s.release("one")
	s.wait(2 * day)
	s.release("three")
	s.expect("just after its second index was replaced", true, first)
}

func TestKeepingChangesNoShippedFile(t *testing.T) {
	s := keepingForADay(t)
	first := s.release("one")
	s.release("two")
	shipped := Read(s.Out, false)
	delete(shipped, first)
	s.Keep = 0
	s.build()
	Same(t, "with and without keeping", shipped, Read(s.Out, false))
	s.matchesCold("once nothing is kept")
}

func TestCopiesAreKeptAndPrunedWithTheirFile(t *testing.T) {
	s := keepingForADay(t)
	s.Precompress = true
	first := s.release("one")
	second := s.release("two")
	s.expect("kept", true, first, first+".gz", first+".br")
	s.wait(day)
	s.release("three")
	s.expect("expired", false, first, first+".gz", first+".br")

	s.Precompress = false
	s.build()
	s.expect("with no copies", true, second)
	s.expect("with no copies", false, second+".gz", second+".br")
}

// Whichever index a fault leaves live, the next release keeps its files, and keeps no file that is torn.
func TestEveryFaultOfABuildThatKeeps(t *testing.T) {
	s := keepingForADay(t)
	// "one" comes back from among the kept files, and "new" is written.
	for _, version := range []string{"one", "new"} {
		for _, fault := range faults() {
			for n, hit := 0, true; hit; n++ {
				s.forget()
				s.release("one")
				s.release("two")
				s.wait(2 * day)
				s.edit(version)
				hit = Inject(s.Out, fault, n, nil, func() { _ = s.try() })
				live := s.liveBody()

				s.release("last")
				s.expect(string(fault), true, live)
				for name, content := range Read(s.Out+"/assets", true) {
					if !strings.HasPrefix(name, SHA256(content)[:32]) {
						t.Fatalf("%s at %d: %s is torn", fault, n, name)
					}
				}
				s.wait(day)
				s.build()
				s.matchesCold(string(fault))
			}
		}
	}
}
