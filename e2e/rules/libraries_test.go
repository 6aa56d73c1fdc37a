package rules

import (
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func (w *workspace) testLibraries(t *testing.T) {
	everything := `srcs = glob(["**"])`
	w.write(Files{
		"MODULE.bazel":               w.text("MODULE.bazel") + `bazel_dep(name = "vendor")` + "\n" + `local_path_override(module_name = "vendor", path = "vendor")`,
		".bazelignore":               "vendor",
		"vendor/MODULE.bazel":        `module(name = "vendor")` + "\n" + `bazel_dep(name = "rules_pack")`,
		"vendor/props/BUILD.bazel":   loadRules + rule("pack_library", "props", everything),
		"vendor/props/a.pack.json":   Pack(Asset(1, "prop", Object{"from": "vendor"})),
		"props/BUILD.bazel":          loadRules + rule("pack_library", "props", everything, `deps = ["//stone"]`),
		"props/a.pack.json":          Pack(Asset(2, "prop", Object{}, GUID(3))),
		"props/b.pack.ts":            Reader(4, "const n = 1;", GUID(3)),
		"stone/BUILD.bazel":          loadRules + rule("pack_library", "stone", everything),
		"stone/stone.png":            PNG(4, 1),
		"stone/stone.png.meta.json":  Sidecar(3, "image", "texture", nil),
		"levels/level one.pack.json": Pack(Asset(5, "prop", Object{}, GUID(2))),
		"levels/BUILD.bazel": loadRules + rule("pack", "full", everything, `deps = ["//props", "//stone"]`) + rule("pack", "demo", `deps = ["//props"]`, `base = "/demo"`) +
			rule("pack", "old", `deps = ["//props"]`, `target = "studio-0.3"`) + rule("pack", "mixed", `deps = [":demo", "@vendor//props"]`, `archive = True`) +
			rule("pack_verify_test", "verify", `pack = ":mixed"`),
	})
	// Three declarations for each of two engine targets, and the level.
	wantRan(t, w.build(t, "//levels:full", "//levels:demo", "//levels:old"), 7, 3)
	w.matchesCommand(t, "levels/full", "levels", "props", "stone")
	w.matchesCommand(t, "levels/demo", "props", "stone", "--base", "/demo")
	w.matchesCommand(t, "levels/old", "props", "stone", "--target", "studio-0.3")

	w.write(Files{"stone/stone.png": PNG(4, 2)})
	wantRan(t, w.build(t, "//levels:full", "//levels:demo"), 2, 2) // the image, and the script that reads it

	// Both repositories have a props/a.pack.json.
	w.must(t, "test", "//levels:verify", "//levels:mixed")
	if index := w.text("bazel-bin/levels/mixed/pack-index.json"); strings.Count(index, `"sourcePath":"props/a.pack.json","name"`) != 2 || strings.Contains(index, "vendor") {
		t.Errorf("each sourcePath should be of its own repository:\n%s", index)
	}

	w.write(Files{"vendor/props/a.pack.json": Pack(Asset(2, "prop", Object{})), "vendor/props/c.pack.json": strings.Replace(Pack(Asset(3, "prop", Object{})), GUID(3), strings.ToUpper(GUID(3)), 1)})
	w.fails(t, "build //levels:mixed", "both props/a.pack.json:", "and props/a.pack.json of @@vendor+//props:props", "both props/c.pack.json:", "and stone/stone.png.meta.json:")

	w.write(Files{"props/BUILD.bazel": loadRules + rule("pack_library", "props", everything)})
	w.fails(t, "build //levels:full", `add reads = {"b.pack.ts": ["//stone:stone.png.meta.json"]} to //props:props, with //stone:stone among its deps`)
}

func (w *workspace) testMisuse(t *testing.T) {
	build := loadRules + rule("pack", "good") + rule("pack_library", "library")
	var messages []string
	for i, c := range []struct{ kind, attributes, message string }{
		{"pack", `project = "../up"`, "project: give a folder relative to the repository root"},
		{"pack", `base = "/a b"`, "base: give the start of a URL"},
		{"pack", `target = "0.3"`, "has to be one of 'current' or 'studio-0.3'"},
		{"pack", `target = "studio-0.3", deps = [":good"]`, "give both one target, or make it a pack_library"},
		{"pack", `srcs = [":library"]`, "is a library; move it to deps"},
		{"pack", `srcs = ["a.pack.ts"], reads = {"a.pack.ts": ["b.pack.json"]}`, "reads: b.pack.json is not a declaration among srcs or deps"},
		{"pack", `config = ["a.json", "b.json"]`, "config: give at most one packcook.json"},
		{"pack_library", `js = "node"`, `node: js = "node" needs the Node.js program`},
		{"pack_library", `plugins = ["p.mjs"]`, "node: a JavaScript plugin needs the Node.js program"},
		{"pack_verify_test", `pack = ":library"`, "mandatory providers: 'PackInfo'"},
		{"pack_gate_test", `pack = ":good", max_total_bytes = "1,5GB"`, `max_total_bytes: "1,5GB" is no size`},
		{"pack_gate_test", `pack = ":good", max_kind_bytes = {"mesh": "0"}`, `max_kind_bytes: "0" is no size`},
		{"pack_gate_test", `pack = ":good", max_patch_bytes = "1MB"`, "max_patch_bytes: it is measured against an earlier release"},
		{"pack_gate_test", `pack = ":good", baseline = "a.json", allow_lost = ["crate"]`, `allow_lost: "crate" is neither a GUID nor "all"`},
	} {
		name := "misuse/" + string(rune('a'+i))
		w.write(Files{name + "/BUILD.bazel": build + rule(c.kind, "bad", c.attributes)})
		messages = append(messages, c.message)
	}
	w.fails(t, "build --nobuild --keep_going //misuse/...", messages...)
}
