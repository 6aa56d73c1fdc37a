package source

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestAFolderDeletedDuringTheScanIsEmpty(t *testing.T) {
	dir := t.TempDir()
	fixture.Files{"assets/a": "", "assets/later/b": ""}.Write(dir)
	project := fixture.Must(Open(dir, []string{"assets"}, nil, new(Index)))
	paths, faults := project.Find(pack.Current, func(string) bool {
		return os.RemoveAll(filepath.Join(dir, "assets/later")) == nil
	})
	if len(faults) > 0 || !slices.Equal(paths, []string{"assets/a"}) {
		t.Errorf("got %v\n%s", paths, faults.Text())
	}
}
