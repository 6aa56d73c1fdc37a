package browser

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/gallery"
)

var packcook string

func TestMain(m *testing.M) { WithCommand(m, &packcook) }

// run runs a file of testdata. Each of its tests copies the folder game, and may add the files of the folder spare.
func run(t *testing.T, browser, file string) {
	PutProgramsOnPath(t)
	t.Setenv("PACKCOOK", packcook)
	t.Setenv("BROWSER_FOLDER", Installed(t, browser))
	dir := t.TempDir()
	Read("testdata", false).Write(dir)
	Check(os.Symlink(filepath.Join(Installed(t, "packages"), "node_modules"), filepath.Join(dir, "node_modules")))

	gallery.All().Write(filepath.Join(dir, "game"))
	gallery.Files(
		Files{"level.pack.json": Pack(gallery.Level(90, gallery.BannerModel+gallery.BannerScene))},
		gallery.Banner("spare.glb", 100),
		gallery.TwoPanels("panels.glb", 120, PNG(64, 1)),
		gallery.Image("quarters.png", 130, gallery.Quarters(), nil),
	).Write(filepath.Join(dir, "spare"))
	Run(t, dir, "node", "--test", "--test-reporter=spec", file)
}

func TestReportInChromium(t *testing.T)    { run(t, "chromium", "report.test.mjs") }
func TestThePageInChromium(t *testing.T)   { run(t, "chromium", "page.test.mjs") }
func TestInspectorInChromium(t *testing.T) { run(t, "chromium", "inspector.test.mjs") }
func TestViewersInChromium(t *testing.T)   { run(t, "chromium", "viewers.test.mjs") }
func TestInFirefox(t *testing.T)           { run(t, "firefox", "firefox.test.mjs") }
