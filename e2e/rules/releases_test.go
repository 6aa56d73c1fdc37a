package rules

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// Bazel would repair a damaged output of its own, so this rule makes a damaged release from the public provider.
const damageRule = `load("@rules_pack//rules:defs.bzl", "PackInfo")
def _impl(ctx):
    whole = ctx.attr.pack[PackInfo]
    tree = ctx.actions.declare_directory(ctx.label.name)
    command = "cp -RL {0}/* {1} && chmod -R u+w {1} && for file in {1}/assets/*.bin; do echo damage >$file; done"
    ctx.actions.run_shell(
        inputs = whole.files, outputs = [tree], command = command.format(whole.tree.path, tree.path),
        use_default_shell_env = True)
    return [PackInfo(tree = tree, files = depset([tree]), index = None, archive = None, settings = None)]
damaged = rule(_impl, attrs = {"pack": attr.label()})
`

// shipBuild returns a BUILD file whose gate has these attributes besides its baseline.
func shipBuild(gate ...string) Files {
	return Files{"ship/BUILD.bazel": `load(":damage.bzl", "damaged")` + "\n" + buildFile(
		rule("pack", "pack", everything),
		rule("pack_verify_test", "verify", `pack = ":pack"`),
		rule("pack_gate_test", "gate", append(gate, `pack = ":pack"`, `baseline = "v1.json"`)...),
		rule("damaged", "damaged", `pack = ":pack"`),
		rule("pack_verify_test", "verify_damaged", `pack = ":damaged"`),
		rule("pack_gate_test", "gate_damaged", `pack = ":damaged"`),
	)}
}

func (w *workspace) testReleases(t *testing.T) {
	w.write(oddGame())
	w.write(shipBuild())
	w.write(Files{
		"ship/damage.bzl":      damageRule,
		"ship/a.png":           PNG(32, 1),
		"ship/a.png.meta.json": Sidecar(1, "image", "texture", nil),
		"ship/gone.pack.json":  Pack(Material(2, Object{})),
	})
	wantJUnit := func(test string, texts ...string) {
		t.Helper()
		for _, text := range texts {
			if xml := w.text("bazel-testlogs/ship/" + test + "/test.xml"); !strings.Contains(xml, text) {
				t.Errorf("no %q in the JUnit of %s:\n%s", text, test, xml)
			}
		}
	}
	w.must(t, "run", "//ship:gate.update")
	w.must(t, "test", "//ship:verify", "//ship:gate", "//game:verify") // The last has an external GUID.
	wantJUnit("gate", `failures="0"`, `name="lost GUIDs"`)

	w.fails(t, "test //ship:verify_damaged //ship:gate_damaged", "2 fail locally")
	wantJUnit("verify_damaged", `failures="1"`, GUID(1))
	wantJUnit("gate_damaged", `failures="1"`, GUID(1))

	w.write(shipBuild(`max_kind_bytes = {"texture": "4 kB"}`, `max_total_bytes = "1.5MB"`))
	w.fails(t, "test //ship:gate --test_summary=detailed", "FAILED  packcook.gate.texture size")
	w.fails(t, "run //ship:gate.update", "budget")

	w.write(shipBuild(`max_sent_bytes = "1kB"`, `max_patch_sent_bytes = "2kB"`,
		`max_scene_sent_bytes = "3kB"`, `max_scene_requests = 4`, `max_scene_gpu_bytes = "5kB"`))
	w.fails(t, "test //ship:gate --test_summary=detailed", "FAILED  packcook.gate.size as sent")
	wantJUnit("gate", `failures="1"`, "patch as sent", "scene download", "scene requests", "scene GPU memory")

	groups := "--output_groups=archive,report,receipts,ddc_entries"
	w.write(shipBuild())
	w.build(t, "//ship:pack", groups)
	var receipts []struct{ GUID, Status string }
	Check(json.Unmarshal([]byte(w.text("bazel-bin/ship/pack.receipts.json")), &receipts))
	if len(receipts) != 2 || receipts[1].GUID != GUID(2) || receipts[0].Status != "succeeded" {
		t.Errorf("the receipts are %v", receipts)
	}
	if !strings.Contains(w.text("bazel-bin/ship/pack.report.html"), GUID(2)) {
		t.Error("the report lacks an asset")
	}

	Check(os.Remove(w.path("ship/gone.pack.json")))
	w.fails(t, "test //ship:gate --test_output=errors", GUID(2))
	wantJUnit("gate", `failures="1"`, "ship/gone.pack.json")
	w.build(t, "//ship:pack", groups)
	unpacked := t.TempDir()
	Run(t, unpacked, "tar", "--use-compress-program", Program(t, "zstd"), "-xf", w.path("bazel-bin/ship/pack.tar.zst"))
	Same(t, "the archive after a deletion", Read(unpacked, true), w.commandOutput(t, "ship"))
	w.matchesCommand(t, "ship/pack", "ship")

	w.write(shipBuild(`allow_lost = ["` + GUID(2) + `"]`))
	w.must(t, "test", "//ship:gate")
	w.write(shipBuild())
	w.must(t, "run", "//ship:gate.update")
	w.must(t, "test", "//ship:gate")
}

// testNoRunfilesTree runs the three programs as Bazel does on Windows: with no sandbox, and only a list of their files.
func (w *workspace) testNoRunfilesTree(t *testing.T) {
	const flags = "--noenable_runfiles --spawn_strategy=worker,local "
	must := func(verb, targets string) { w.must(t, verb, strings.Fields(flags+targets)...) }
	w.write(Files{
		"listed/BUILD.bazel": buildFile(
			rule("pack", "pack", `srcs = glob(["*.pack.json"])`, `config = ["packcook.json"]`),
			rule("pack_verify_test", "verify", `pack = ":pack"`),
			rule("pack_gate_test", "gate", `pack = ":pack"`, `baseline = "last release.json"`),
		),
		"listed/packcook.json":  JSON(Object{"externalGuids": []string{GUID(99)}}),
		"listed/a.pack.json":    Pack(Asset(1, "prop", Object{}, GUID(99))),
		"listed/gone.pack.json": Pack(Asset(2, "prop", Object{})),
	})
	must("run", "//listed:gate.update")
	must("test", "//listed:verify //listed:gate")
	if _, err := os.Stat(w.path("bazel-bin/listed/gate.runfiles/_main/listed")); err == nil {
		t.Error("Bazel has made a tree after all")
	}

	Check(os.Remove(w.path("listed/gone.pack.json")))
	w.fails(t, "test --test_output=errors "+flags+"//listed:gate", GUID(2))
}
