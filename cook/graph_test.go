package cook_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

func tries(guid string) string { return fmt.Sprintf("(await readByGuid(%q)).ok", guid) }

func TestAChainOfOptionalReads(t *testing.T) {
	g := newGame(t, Files{
		"assets/b.pack.ts": script(1, "", tries(GUID(99))),
		"assets/c.pack.ts": script(2, "", "["+reads(1)+"]"),
		"assets/a.pack.ts": script(3, "", tries(outputOf(2))),
	})
	g.cooks(3)
	g.made(3, true)
	g.cooks(0)
	g.write(Files{"assets/z.pack.json": Pack(Asset(99, "prop", Object{}))})
	g.cooks(4)
	g.made(2, []any{true})
	g.matchesCold()
}

func TestManyScriptsReadOneAnother(t *testing.T) {
	const count = 40
	files := Files{fmt.Sprintf("assets/%d.pack.ts", count): script(count, "", "0")}
	for n := 1; n < count; n++ {
		files[fmt.Sprintf("assets/%02d.pack.ts", n)] = script(n, "", reads(n+1)+" + 1")
	}
	g := newGame(t, files)
	g.Jobs = 1
	g.cooks(count)
	g.made(1, count-1)
	g.cooks(0)
}

func TestCyclesAreNamedFromRealWaits(t *testing.T) {
	const ring = "assets/a.pack.ts → assets/b.pack.ts → assets/a.pack.ts"
	const imports = "import { AssetGuid } from '@forgeax/engine/pack/guid';"
	derived := func(n int) string {
		return fmt.Sprintf("(await read(AssetGuid.derive(definePackageId(%q), 'o' + 'ut'))).value", GUID(n))
	}
	for name, test := range map[string]struct{ a, b, want string }{
		"optional reads": {tries(outputOf(2)), tries(outputOf(1)), ring},
		"derived GUIDs":  {derived(2), derived(1), ring},
		"unknown GUIDs":  {reads(2), reads(1), "may form a cycle: assets/a.pack.ts, assets/b.pack.ts"},
		"its own asset":  {tries(outputOf(1)), "0", "assets/a.pack.ts → assets/a.pack.ts"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, Files{"assets/a.pack.ts": script(1, imports, test.a),
				"assets/b.pack.ts": script(2, imports, test.b)})
			g.fails(string(diag.ContentCycle), test.want)
		})
	}
}

func TestWordsInABrokenScriptMakeNoCycle(t *testing.T) {
	// The second script fails for a reason of its own. Its text has the key "out", but it never reads anything.
	g := newGame(t, Files{"assets/a.pack.ts": script(1, "", reads(2)), "assets/b.pack.ts": script(2, "", "missing()")})
	if text := g.fails("missing").Text(); strings.Contains(text, string(diag.ContentCycle)) {
		t.Error(text)
	}
}

func TestReversingAReadIsNoCycle(t *testing.T) {
	g := newGame(t, Files{
		"assets/a.pack.ts": script(1, "", fmt.Sprintf("(await read(%q)).n ? %s : 1", GUID(9), reads(2))),
		"assets/b.pack.ts": script(2, "", fmt.Sprintf("(await read(%q)).n ? 2 : %s", GUID(9), reads(1))),
	})
	for _, n := range []int{1, 0, 1} {
		g.write(Files{"assets/n.pack.json": Pack(Asset(9, "prop", Object{"n": n}))})
		if result := g.build(); len(result.Diagnostics) > 0 {
			t.Fatal(result.Diagnostics.Text())
		}
		g.made(1, 1+n)
		g.made(2, 1+n)
	}
}

func TestScriptsDoNotWaitForOtherCooks(t *testing.T) {
	files := starter()
	files["assets/a.pack.ts"] = script(20, "", "0")
	g := newGame(t, files)
	g.Jobs = 2
	scriptDone := make(chan struct{})
	g.Progress = func(_, _ int, path string) {
		if path == "assets/a.pack.ts" {
			close(scriptDone)
		}
	}
	g.includer().during = func(context.Context, *cook.Job) {
		select {
		case <-scriptDone:
		case <-time.After(time.Minute):
			t.Error("the script did not run beside the import")
		}
	}
	g.cooks(5)
}

// An upper is an importer whose one sub-action puts the first line of its source in capitals.
type upper struct {
	runs atomic.Int64
}

func (*upper) Name() string    { return "upper" }
func (*upper) Version() string { return "1" }

func (u *upper) Produce(ctx context.Context, job *cook.Job) ([]pack.Asset, error) {
	line, _, _ := strings.Cut(string(job.Source), "\n")
	run := func(context.Context) (producer.Piece, error) {
		u.runs.Add(1)
		body := pack.Artifact{Key: "body", MediaType: "text/plain", Data: []byte(strings.ToUpper(line)), Compress: true}
		return producer.Piece{Facts: []byte(`{"a":1}`), Artifacts: []pack.Artifact{body}}, nil
	}
	piece, err := job.Share(ctx, producer.SubAction{Name: "upper/1", Inputs: [][]byte{[]byte(line)}, Run: run})
	if err != nil {
		return nil, err
	}
	payload, err := jsondoc.Parse(piece.Facts)
	return []pack.Asset{{GUID: job.Document.Assets[0].GUID, Payload: payload, Artifacts: piece.Artifacts}}, err
}

func sharers(count int, rest string) Files {
	files := Files{}
	for n := 1; n <= count; n++ {
		name := fmt.Sprintf("assets/%d.txt", n)
		files[name] = fmt.Sprint("shared\n", n, rest)
		files[name+".meta.json"] = Sidecar(n, "upper", "text", nil)
	}
	return files
}

func TestASubActionIsSharedBetweenCooksAndBuilds(t *testing.T) {
	eachTarget(t, sharers(200, ""), func(g *game) {
		importer := new(upper)
		g.Producers = append(g.Producers, importer)
		g.Jobs = 8
		g.cooks(200)
		g.write(sharers(3, " edited"))
		g.cooks(3)
		if importer.runs.Load() != 1 {
			t.Errorf("the sub-action ran %d times", importer.runs.Load())
		}
		g.matchesCold()
	})
}

func TestASubActionComesFromTheRemoteCache(t *testing.T) {
	server := newServer(t)
	importer := new(upper)
	for _, rest := range []string{"", " edited on another machine"} {
		g := newGame(t, sharers(1, rest))
		g.Producers = append(g.Producers, importer)
		g.RemoteCache = server.URL
		g.RemoteTimeout = ampleTimeout
		g.RemoteUpload = true
		g.cooks(1)
	}
	if importer.runs.Load() != 1 {
		t.Errorf("the sub-action ran %d times", importer.runs.Load())
	}
}

// A gate holds each cook of the includer until it is opened, or until the cook is stopped.
type gate struct {
	entered, stopped chan string
	open             func()
}

func (g *game) gate() *gate {
	opened := make(chan struct{})
	held := &gate{
		entered: make(chan string, 9),
		stopped: make(chan string, 9),
		open:    sync.OnceFunc(func() { close(opened) }),
	}
	g.includer().during = func(ctx context.Context, job *cook.Job) {
		part, _ := job.Read("part.txt")
		held.entered <- string(part)
		select {
		case <-opened:
		case <-ctx.Done():
			held.stopped <- string(part)
		}
	}
	return held
}

// interrupted starts a pass, and ends it once a cook is at the gate.
func (g *game) interrupted(live *cook.Live, held *gate) {
	ctx, cancel := context.WithCancel(g.t.Context())
	go func() {
		<-held.entered
		cancel()
	}()
	if _, err := live.Cook(ctx, g.Options, cook.Demand{}); err == nil {
		g.t.Fatal("the pass ended while its cook was held")
	}
}

func (g *game) live() *cook.Live {
	live := Must(cook.OpenLive(g.t.Context(), g.Options, g.t.TempDir(), "game"))
	g.t.Cleanup(func() { Check(live.Close()) })
	return live
}

func TestACookGoesOnThroughAnUnrelatedEdit(t *testing.T) {
	g := newGame(t, starter())
	held := g.gate()
	live := g.live()
	g.interrupted(live, held)
	g.write(Files{"assets/z.pack.json": Pack(Asset(9, "prop", Object{}))})
	held.open()
	proposal := Must(live.Cook(t.Context(), g.Options, cook.Demand{}))
	if len(proposal.Entries) != 5 || len(proposal.Diagnostics) > 0 || len(held.entered)+len(held.stopped) > 0 {
		t.Errorf("%d rows, %d more cooks, %d stopped\n%s",
			len(proposal.Entries), len(held.entered), len(held.stopped), proposal.Diagnostics.Text())
	}
}

func TestACookWhoseInputsChangeIsStopped(t *testing.T) {
	g := newGame(t, starter())
	g.Jobs = 1
	held := g.gate()
	live := g.live()
	g.interrupted(live, held)
	g.write(Files{"assets/t/part.txt": "two"})
	g.interrupted(live, held)
	if stopped := <-held.stopped; stopped != "one" {
		t.Errorf("the cook of %q was stopped", stopped)
	}
	held.open()
	if texts := textsOf(Must(live.Cook(t.Context(), g.Options, cook.Demand{}))); fmt.Sprint(texts) != "[two]" {
		t.Error(texts)
	}
}

func TestTheCookOfADeletedDeclarationIsStopped(t *testing.T) {
	g := newGame(t, starter())
	held := g.gate()
	live := g.live()
	g.interrupted(live, held)
	Check(os.Remove(g.path("assets/t/t.txt.meta.json")))
	if proposal := Must(live.Cook(t.Context(), g.Options, cook.Demand{})); len(proposal.Entries) != 3 {
		t.Errorf("%d rows", len(proposal.Entries))
	}
	if stopped := <-held.stopped; stopped != "one" {
		t.Errorf("the cook of %q was stopped", stopped)
	}
}

func TestASaveDuringAPassMixesNoGeneration(t *testing.T) {
	files := starter()
	files["assets/t/u.txt"] = "include part.txt"
	files["assets/t/u.txt.meta.json"] = Sidecar(5, "includer", "text", nil)
	g := newGame(t, files)
	g.Jobs = 1
	var cooks atomic.Int64
	g.includer().during = func(context.Context, *cook.Job) {
		if cooks.Add(1) == 2 {
			g.write(Files{"assets/t/part.txt": "two"})
		}
	}
	if texts := textsOf(Must(g.live().Cook(t.Context(), g.Options, cook.Demand{}))); fmt.Sprint(texts) != "[two two]" {
		t.Error(texts)
	}
}

// textsOf commits a proposal, and returns what the includer has made in it.
func textsOf(proposal *cook.Proposal) (texts []string) {
	Check(proposal.Commit())
	for _, row := range proposal.Entries {
		if row.Kind != "text" {
			continue
		}
		file := Must(proposal.Open(row.PackageURL()))
		body := Must(jsondoc.Parse(Must(io.ReadAll(file))))
		Check(file.Close())
		for _, asset := range body.Get("assets").Items() {
			texts = append(texts, asset.Get("payload").Get("text").Text())
		}
	}
	return texts
}
