package build_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/driver/build"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A site is a project with its own output, cache and clock.
type site struct {
	config.Options
	t   *testing.T
	dir string
	now time.Time
}

func newSite(t *testing.T) *site {
	s := &site{t: t, dir: t.TempDir(), now: time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC)}
	s.Options = config.Options{
		Project:        filepath.Join(s.dir, "project"),
		Out:            filepath.Join(s.dir, "out"),
		BuildCacheRoot: filepath.Join(s.dir, "cache"),
		Producers:      standard.Producers(),
		Jobs:           1,
	}
	return s
}

// edit gives the project's prop a text that compresses well.
func (s *site) edit(version string) {
	Files{"assets/prop.pack.json": Pack(Asset(1, "prop", Object{"text": strings.Repeat(version, 99)}))}.Write(s.Project)
}

// try returns an error for a fault of the content too.
func (s *site) try() error {
	result, err := build.RunBy(context.Background(), s.Options, func() time.Time { return s.now })
	if err == nil && result.Diagnostics.Blocked() {
		return result.Diagnostics.FirstBlocking()
	}
	return err
}

func (s *site) build() {
	s.t.Helper()
	if err := s.try(); err != nil {
		s.t.Fatal(err)
	}
}

// release builds a version of the prop, and returns the name of its body.
func (s *site) release(version string) string {
	s.t.Helper()
	s.edit(version)
	s.build()
	return s.liveBody()
}

func (s *site) liveBody() string { return Load(s.t, s.Out)[GUID(1)].Row["packageUrl"].(string) }

func (s *site) wait(duration time.Duration) { s.now = s.now.Add(duration) }

// forget deletes the output and the cache.
func (s *site) forget() {
	Check(os.RemoveAll(s.Out))
	Check(os.RemoveAll(s.BuildCacheRoot))
}

// cold returns all the files of a build with no cache into a new folder.
func (s *site) cold() Files {
	fresh := *s
	fresh.Out = s.t.TempDir()
	fresh.BuildCacheRoot = ""
	fresh.build()
	return Read(fresh.Out, true)
}

func (s *site) matchesCold(when string) {
	s.t.Helper()
	Same(s.t, when, Read(s.Out, true), s.cold())
}

func (s *site) has(name string) bool {
	_, err := os.Stat(filepath.Join(s.Out, name))
	return err == nil
}

func (s *site) expect(when string, present bool, names ...string) {
	s.t.Helper()
	for _, name := range names {
		if s.has(name) != present {
			s.t.Fatalf("%s: that %s is present should be %v", when, name, present)
		}
	}
}

// faults are all of them, but for a short test only the one after which nothing can be tidied.
func faults() []Fault {
	if testing.Short() {
		return []Fault{Kill}
	}
	return Faults
}
