package version

import (
	"runtime/debug"
	"testing"
)

type change = func(*debug.BuildInfo)

func identityAfter(edit change) string {
	info := &debug.BuildInfo{
		GoVersion: "go1.26.0",
		Main:      debug.Module{Path: module, Version: "v1.0.0", Sum: "h1:ours"},
		Deps:      []*debug.Module{{Path: "example.com/zstd", Version: "v1.0.0", Sum: "h1:theirs"}},
	}
	edit(info)
	return releaseIdentity(info)
}

func TestReleasesThatDifferHaveTheirOwnIdentities(t *testing.T) {
	seen := map[string]string{"": "a build that is no release"}
	for name, edit := range map[string]change{
		"the original":       func(*debug.BuildInfo) {},
		"a moved tag":        func(info *debug.BuildInfo) { info.Main.Sum = "h1:other" },
		"another Go":         func(info *debug.BuildInfo) { info.GoVersion = "go1.26.1" },
		"a later dependency": func(info *debug.BuildInfo) { info.Deps[0].Sum = "h1:later" },
	} {
		identity := identityAfter(edit)
		if other, taken := seen[identity]; taken {
			t.Errorf("%s has the identity of %s", name, other)
		}
		seen[identity] = name
	}
}

func TestCodeWithNoDigestIsNoRelease(t *testing.T) {
	for name, edit := range map[string]change{
		"a checkout":            func(info *debug.BuildInfo) { info.Main.Sum = "" },
		"a host":                func(info *debug.BuildInfo) { info.Main.Path = "example.com/host" },
		"a fork":                func(info *debug.BuildInfo) { info.Main.Replace = &debug.Module{Path: "../fork"} },
		"a replaced dependency": func(info *debug.BuildInfo) { info.Deps[0].Replace = &debug.Module{Path: "../zstd"} },
		"a vendored dependency": func(info *debug.BuildInfo) { info.Deps[0].Sum = "" },
	} {
		if identity := identityAfter(edit); identity != "" {
			t.Errorf("%s has the identity %q", name, identity)
		}
	}
}

func TestSystemsShareAnIdentity(t *testing.T) {
	onWindows := func(info *debug.BuildInfo) {
		info.Deps = append(info.Deps, &debug.Module{Path: "github.com/mattn/go-isatty", Sum: "h1:tty"})
	}
	linux := identityAfter(func(*debug.BuildInfo) {})
	windows := identityAfter(onWindows)
	if linux != windows {
		t.Errorf("Linux has %q and Windows %q", linux, windows)
	}
}
