package cook_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestAScriptPastItsTimeFailsAlone(t *testing.T) {
	t.Parallel()
	files := Files{
		"assets/a.pack.ts": script(1, "", "(() => { for (;;) try { for (;;); } catch {} })()"),
		"assets/b.pack.ts": script(2, "", "0"),
	}
	eachExecutor(t, files, standard.Options{ScriptTimeout: 3 * time.Second}, func(g *game) {
		diagnostics := g.fails("assets/a.pack.ts", "the build phase", "--script-timeout")
		if len(diagnostics) != 1 {
			g.t.Errorf("got %s", diagnostics.Text())
		}
	})
}

// readingText adds a text whose importer calls during, and a script that reads that text and then runs some code.
func (g *game) readingText(code string, during func()) {
	importer := &includer{version: "1", during: func(context.Context, *cook.Job) { during() }}
	g.Producers = append(g.Producers, importer)
	g.Jobs = 2
	value := fmt.Sprintf("await read(%q).then(({ text }) => { %s; return text; })", GUID(2), code)
	g.write(Files{
		"assets/a.pack.ts":       script(1, "", value),
		"assets/t.txt":           "text",
		"assets/t.txt.meta.json": Sidecar(2, "includer", "text", nil),
	})
}

func TestWaitingForAnotherCookIsNotAScriptsTime(t *testing.T) {
	t.Parallel()
	const limit = 2 * time.Second
	g := newGame(t, nil).open(standard.Options{ScriptTimeout: limit})
	g.readingText("", func() { time.Sleep(limit + limit/4) })
	g.cooks(2) // This also allows no notice that the script was slow.
	g.made(1, "text")
}

func TestAnEndlessScriptStopsWithItsContext(t *testing.T) {
	loops := []string{
		"for (;;);",
		"for (;;) new Promise(() => { for (;;); })",
		"(async () => { for (;;) await 0; })()",
	}
	eachExecutor(t, nil, standard.Options{ScriptTimeout: time.Hour}, func(g *game) {
		g.BuildCacheRoot = ""
		producers := g.Producers
		for _, loop := range loops {
			ctx, cancel := context.WithCancel(context.Background())
			g.Producers = producers
			g.readingText(loop, func() { time.AfterFunc(300*time.Millisecond, cancel) })
			_, err := cook.Build(ctx, g.Options)
			if !errors.Is(err, context.Canceled) {
				g.t.Errorf("%s: got %v", loop, err)
			}
			cancel()
		}
	})
}

func TestAScriptsMemory(t *testing.T) {
	hoard := func(count, item string) string {
		return fmt.Sprintf("Array.from({ length: %s }, (_, i) => %s).length", count, item)
	}
	tooLarge := []string{
		hoard("4e6", "({ i })"),
		hoard("1e3", "new Uint8Array(1 << 20).fill(1)"),
		// These are small in the executor, and large once they are returned.
		"Array(1000).fill(new Uint8Array(1 << 20))",
		"Array(3e5).fill({})",
	}
	eachExecutor(t, nil, standard.Options{ScriptMemory: 64 << 20}, func(g *game) {
		for _, value := range tooLarge {
			g.write(Files{"assets/a.pack.ts": script(1, "", value)})
			g.fails("assets/a.pack.ts", "--script-memory")
		}
		g.write(Files{"assets/a.pack.ts": script(1, "", "Array(3e4).fill({})")})
		g.cooks(1)
	})
}

func TestNoNestingEndsTheProcess(t *testing.T) {
	t.Parallel()
	deep := func(level string) string { return strings.Repeat(level, 200_000) }
	nested := map[string]string{
		"operators":               deep("!") + "0",
		"members":                 "globalThis" + deep(".a"),
		"statements":              deep("if (0); else ") + ";",
		"brackets among closers":  deep("[']',") + deep("]"),
		"brackets after a regexp": "/\\/*/; " + deep("(") + "0" + deep(")") + "; /**/",
	}
	g := newGame(t, nil)
	for name, code := range nested {
		g.write(Files{"assets/a.pack.ts": script(1, code, "0")})
		if text := g.build().Diagnostics.Text(); !strings.Contains(text, "past the limit") {
			t.Errorf("%s: got %.300s", name, text)
		}
	}
	g.write(Files{"assets/a.pack.ts": script(1, "", "["+strings.Repeat("!0, ", 20_000)+"].length")})
	g.cooks(1)
	g.made(1, 20_000)
}
