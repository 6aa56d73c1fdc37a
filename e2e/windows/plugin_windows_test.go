package windows

import (
	"bufio"
	"encoding/json"
	"os"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// interpreter is the name under which this test's program stands in for Python, as its installer for Windows names it.
const interpreter = "python.exe"

// interpret serves an importer, whose assets hold the last line of the script.
func interpret(script string) {
	lines := strings.Fields(string(Must(os.ReadFile(script))))
	input := bufio.NewReader(os.Stdin)
	for {
		line, err := input.ReadString('\n')
		if err != nil {
			return
		}
		request := decode(line)
		for _, size := range request["blobs"].([]any) {
			Must(input.Discard(int(size.(float64))))
		}
		answer := Object{"op": "result", "blobs": []int{}, "importers": []string{"level"}}
		if request["op"] == "import" {
			level := Asset(1, "level", Object{"said": lines[len(lines)-1]})
			level["artifacts"] = Object{}
			answer["assets"] = []Object{level}
		}
		Check(json.NewEncoder(os.Stdout).Encode(answer))
	}
}

func TestAScriptIsAPlugin(t *testing.T) {
	files := Files{
		"packcook.json":            `{"plugins": ["tools/level.py"]}`,
		"tools/level.py":           "#!/usr/bin/env python3\r\nhello\r\n",
		"assets/one.lvl":           "level",
		"assets/one.lvl.meta.json": Sidecar(1, "level", "level", nil),
	}
	g := newGame(t, files)
	programs := folder(t, "")
	t.Setenv("PATH", programs)
	if printed, err := g.tryBuild(); err == nil || !strings.Contains(printed, "python3, which is not on the PATH") {
		t.Errorf("with no Python the build ends with %v, and says %s", err, printed)
	}
	Files{interpreter: string(Must(os.ReadFile(Must(os.Executable()))))}.Write(programs)
	if said := At(g.build()[GUID(1)].Entry, "payload", "said"); said != "hello" {
		t.Errorf("the plugin said %v", said)
	}
}

func TestAPluginUnderNodeIsCachedUntilItsFilesChange(t *testing.T) {
	g := newGame(t, Read("../glow", false))
	g.build()
	for _, edited := range []string{"assets/shaders/light.wgsl", "tools/compose.mjs"} {
		if printed, _ := g.tryBuild(); !strings.Contains(printed, "0 cooked, 1 cached") {
			t.Errorf("with no change, the build says %s", printed)
		}
		Files{edited: string(Must(os.ReadFile(g.name(edited)))) + "// edited\n"}.Write(g.dir)
		if printed, _ := g.tryBuild("--explain"); !strings.Contains(printed, edited+" changed") {
			t.Errorf("after an edit of %s, the build says %s", edited, printed)
		}
	}
	g.wantAsFresh()
}

func TestNodeRunsScriptsAsTheEmbeddedExecutorDoes(t *testing.T) {
	g := newGame(t, nil)
	Read("../../assets", false).Write(g.name("assets"))
	g.build("--js", "node")
	g.wantAsFresh()
}
