package rules

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// libraryGame has levels that use two libraries of its own, and one of another module.
func libraryGame(module string) Files {
	const vendor = `bazel_dep(name = "vendor")
local_path_override(module_name = "vendor", path = "vendor")`
	return Files{
		"MODULE.bazel": module + vendor,
		".bazelignore": "vendor",

		"vendor/MODULE.bazel":      `module(name = "vendor")` + "\n" + `bazel_dep(name = "rules_pack")`,
		"vendor/props/BUILD.bazel": buildFile(rule("pack_library", "props", everything)),
		"vendor/props/a.pack.json": Pack(Asset(1, "prop", Object{"from": "vendor"})),

		"props/BUILD.bazel": buildFile(rule("pack_library", "props", everything, `deps = ["//stone"]`)),
		"props/a.pack.json": Pack(Asset(2, "prop", Object{}, GUID(3))),
		"props/b.pack.ts":   Reader(4, "const n = 1;", GUID(3)),

		"stone/BUILD.bazel":         buildFile(rule("pack_library", "stone", everything)),
		"stone/stone.png":           PNG(4, 1),
		"stone/stone.png.meta.json": Sidecar(3, "image", "texture", nil),

		"levels/level one.pack.json": Pack(Asset(5, "prop", Object{}, GUID(2))),
		"levels/BUILD.bazel": buildFile(
			rule("pack", "full", everything, `deps = ["//props", "//stone"]`),
			rule("pack", "demo", `deps = ["//props"]`, `base = "/demo"`),
			rule("pack", "old", `deps = ["//props"]`, `target = "studio-0.3"`),
			rule("pack", "mixed", `deps = [":demo", "@vendor//props"]`, `archive = True`),
			rule("pack_verify_test", "verify", `pack = ":mixed"`),
		),
	}
}

func (w *workspace) testLibraries(t *testing.T) {
	w.write(libraryGame(w.text("MODULE.bazel")))
	// Three declarations are cooked for each of two engine targets, and the level once.
	wantRan(t, w.build(t, "//levels:full", "//levels:demo", "//levels:old"), 7, 3)
	w.matchesCommand(t, "levels/full", "levels", "props", "stone")
	w.matchesCommand(t, "levels/demo", "props", "stone", "--base", "/demo")
	w.matchesCommand(t, "levels/old", "props", "stone", "--target", "studio-0.3")

	// The image is cooked again, and so is the script that reads it.
	w.write(Files{"stone/stone.png": PNG(4, 2)})
	wantRan(t, w.build(t, "//levels:full", "//levels:demo"), 2, 2)

	// Both repositories have a props/a.pack.json.
	w.must(t, "test", "//levels:verify", "//levels:mixed")
	index := w.text("bazel-bin/levels/mixed/pack-index.json")
	if strings.Count(index, `"sourcePath":"props/a.pack.json","name"`) != 2 || strings.Contains(index, "vendor") {
		t.Errorf("each sourcePath should be of its own repository:\n%s", index)
	}

	inCapitals := strings.Replace(Pack(Asset(3, "prop", Object{})), GUID(3), strings.ToUpper(GUID(3)), 1)
	w.write(Files{"vendor/props/a.pack.json": Pack(Asset(2, "prop", Object{})), "vendor/props/c.pack.json": inCapitals})
	w.fails(t, "build //levels:mixed",
		"both props/a.pack.json:", "and props/a.pack.json of @@vendor+//props:props",
		"both props/c.pack.json:", "and stone/stone.png.meta.json:")

	w.write(Files{"props/BUILD.bazel": buildFile(rule("pack_library", "props", everything))})
	const line = `add reads = {"b.pack.ts": ["//stone:stone.png.meta.json"]} to //props:props`
	w.fails(t, "build //levels:full", line+", with //stone:stone among its deps")
}

func (w *workspace) testMisuse(t *testing.T) {
	var messages []string
	refused := func(kind, attributes, message string) {
		file := fmt.Sprintf("misuse/%d/BUILD.bazel", len(messages))
		others := rule("pack", "good") + rule("pack_library", "library")
		w.write(Files{file: buildFile(others, rule(kind, "bad", attributes))})
		messages = append(messages, message)
	}
	refused("pack", `project = "../up"`, "project: give a folder relative to the repository root")
	refused("pack", `base = "/a b"`, "base: give the start of a URL")
	refused("pack", `target = "0.3"`, "'studio-0.3' instead of '0.3'")
	refused("pack", `srcs = [":library"]`, "is a library; move it to deps")
	refused("pack", `srcs = ["a.pack.ts"], reads = {"a.pack.ts": ["b.pack.json"]}`,
		"reads: b.pack.json is not a declaration among srcs or deps")
	refused("pack", `reads = {"c.pack.ts": []}`, "reads: c.pack.ts is not a declaration among srcs")
	refused("pack", `config = ["a.json", "b.json"]`, "config: give at most one packcook.json")
	refused("pack_library", `js = "node"`, `node: js = "node" needs the Node.js program`)
	refused("pack_library", `plugins = ["p.mjs"]`, "node: a JavaScript plugin needs the Node.js program")
	refused("pack_verify_test", `pack = ":library"`, "mandatory providers: 'PackInfo'")

	refusedGate := func(attributes, message string) { refused("pack_gate_test", `pack = ":good", `+attributes, message) }
	refusedGate(`max_total_bytes = "1,5GB"`, `max_total_bytes: "1,5GB" is no size`)
	refusedGate(`max_kind_bytes = {"mesh": "0"}`, `max_kind_bytes: "0" is no size`)
	refusedGate(`max_patch_bytes = "1MB"`, "max_patch_bytes: it is measured against an earlier release")
	refusedGate(`baseline = "a.json", allow_lost = ["crate"]`, `allow_lost: "crate" is neither a GUID nor "all"`)
	w.fails(t, "build --nobuild --keep_going //misuse/...", messages...)
}
