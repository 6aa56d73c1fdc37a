package server_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// fold is a model of how the SDK's page takes a delta. It says why it refuses one, and then changes no row.
func (r rows) fold(delta any) (refusal string) {
	incoming := rowsOf(slices.Concat(At(delta, "added").([]any), At(delta, "changed").([]any)))
	for guid, row := range incoming {
		if verdict := judge(r[guid], row); verdict != "" {
			return fmt.Sprintf("%s: the row\n%s\nreplaces\n%s", verdict, JSON(row), JSON(r[guid]))
		}
	}
	for _, guid := range At(delta, "removed").([]any) {
		delete(r, guid.(string))
	}
	maps.Copy(r, incoming)
	return ""
}

func judge(before, row Object) string {
	if before == nil || JSON(before) == JSON(row) {
		return ""
	}
	step := func(path ...any) float64 { return At(row, path...).(float64) - At(before, path...).(float64) }
	differs := func(member string) bool { return At(row, "publication", member) != At(before, "publication", member) }
	switch {
	case before["publication"] == nil:
	case row["publication"] == nil:
		return "the publication is gone"
	case step("publication", "generation") < 0:
		return "the generation fell"
	case step("publication", "generation") > 0:
		return ""
	case row["packageUrl"] != before["packageUrl"],
		slices.ContainsFunc([]string{"sourcePath", "sourceRevision", "digest", "outputSetDigest"}, differs):
		return "the publication changed under one generation"
	}
	if step("revision", "observedAt") <= 0 {
		return "observedAt did not rise"
	}
	return ""
}

// A workshop makes the edits that try a page's rules. Some leave a row failed, or the Catalog degraded.
type workshop struct {
	*game
	random *rand.Rand
	// image is the present name of the one image, and holder that of the Pack which has the wandering asset.
	image, holder string
	serial        int
}

func (w *workshop) savePack(name string) {
	assets := []Object{Asset(map[string]int{"a": 2, "b": 3}[name], "prop", Object{"n": w.random.IntN(2)})}
	if w.holder == name {
		assets = append(assets, Asset(4, "prop", Object{}))
	}
	w.save("assets/"+name+".pack.json", Pack(assets...)+strings.Repeat(" ", w.random.IntN(2)))
}

func (w *workshop) edit() {
	w.serial++
	switch w.random.IntN(9) {
	case 0:
		w.save(w.image, "\x89PNG")
	case 1:
		w.save(w.image, PNG(8, w.random.IntN(2)))
	case 2:
		renamed := fmt.Sprintf("assets/%d.png", w.serial)
		Check(os.Rename(w.path(w.image), w.path(renamed)))
		Check(os.Rename(w.path(w.image+".meta.json"), w.path(renamed+".meta.json")))
		w.image = renamed
	case 3:
		w.holder = []string{"a", "b", "none"}[w.random.IntN(3)]
		w.savePack("a")
		w.savePack("b")
	case 4:
		w.save("assets/a.pack.json", "{")
	case 5, 6:
		w.savePack("a")
	case 7:
		w.savePack("b")
	default:
		w.save("lib/help.ts", fmt.Sprint("export const n = 1; // ", w.serial))
	}
}

func TestAPageAcceptsEveryDeltaOfAStorm(t *testing.T) {
	g := newGame(t, Files{
		"assets/0.png": PNG(8, 1), "assets/0.png.meta.json": Sidecar(1, "image", "texture", nil),
		"assets/p.pack.ts": script, "lib/help.ts": "export const n = 1;",
	})
	w := &workshop{game: g, random: rand.New(rand.NewPCG(3, 4)), image: "assets/0.png", holder: "a"}
	p := g.open()
	for range 200 {
		w.edit()
		if w.random.IntN(3) > 0 {
			Must(g.server.Drain(context.Background()))
		}
	}
	w.savePack("a")
	w.savePack("b")
	w.save(w.image, PNG(8, 9))
	Must(g.server.Drain(context.Background()))
	g.save("assets/last.pack.json", Pack(Asset(9, "prop", Object{})))
	want := g.catalog("authoritative")

	failedRows, degraded := 0, 0
	for e := range p.events {
		if e.name != "delta" {
			continue
		}
		if refusal := p.rows.fold(e.data); refusal != "" {
			t.Fatal(refusal)
		}
		if At(e.data, "authority") == "degraded" {
			degraded++
		} else if p.rows[GUID(1)]["lifecycle"] == "failed" {
			failedRows++
		}
		if p.rows[GUID(9)] != nil {
			break
		}
	}
	if JSON(p.rows) != JSON(want) || failedRows == 0 || degraded == 0 {
		t.Errorf("after %d failed and %d degraded deltas the replica is\n%s\nand the Catalog\n%s",
			failedRows, degraded, JSON(p.rows), JSON(want))
	}
	g.load(p.rows)
}

func TestAFailedRowKeepsItsPublicationAcrossAMove(t *testing.T) {
	g := newGame(t, Files{"assets/a.png": PNG(8, 1), "assets/a.png.meta.json": Sidecar(1, "image", "texture", nil)})
	good := g.catalog("authoritative")[GUID(1)]
	g.save("assets/b.png", "\x89PNG")
	Check(os.Rename(g.path("assets/a.png.meta.json"), g.path("assets/b.png.meta.json")))
	failed := g.catalog("authoritative")[GUID(1)]
	if failed["lifecycle"] != "failed" || JSON(failed["publication"]) != JSON(good["publication"]) {
		t.Fatalf("the row is %s", JSON(failed))
	}
	g.want(200, Object{"digest": At(good, "publication", "digest")}, "GET", failed["packageUrl"].(string))
}
