package rules

import (
	"math/rand/v2"
	"os"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/randomgame"
)

// testARandomGame holds Bazel to the command's bytes while models, scripts and a plugin change.
func (w *workspace) testARandomGame(t *testing.T) {
	game := randomgame.New(w.path("random"), rand.New(rand.NewPCG(1, 0)), true)
	w.write(Files{"random/packcook.json": JSON(Object{"plugins": []string{randomgame.Plugin}})})
	PutProgramsOnPath(t)
	Check(os.Symlink(Program(t, "node"), w.path("random/node")))

	for round := range 8 {
		if round%4 == 3 {
			t.Log(game.Move())
		}
		for range 5 {
			t.Log(game.Edit())
		}
		w.write(Files{"random/BUILD.bazel": loadRules + rule("pack", "pack",
			`srcs = glob(["assets/**"])`,
			`data = glob(["src/**", "node_modules/**"])`,
			`config = glob(["*.json"])`,
			`plugins = ["`+randomgame.Plugin+`"]`,
			`plugin_data = glob(["tools/**", "data/**"])`,
			`node = "node"`,
			`project = "random"`,
			`reads = `+JSON(game.Reads()),
		)})
		w.build(t, "//random:pack")
		w.matchesCommand(t, "random/pack", "--project", "random")
	}
}
