package release

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// Budgets are the most that a release may take. A budget of zero is none.
type Budgets struct {
	// These are of bytes as stored.
	TotalBytes, AssetBytes, PatchBytes int64
	KindBytes                          map[string]int64
	// These are of bytes as sent.
	SentBytes, PatchSentBytes int64
	// Scene is for each scene by itself.
	Scene Cost
}

const budgetHint = "shrink or remove assets, or raise the budget; packcook report shows where the bytes are"

// needExactFigures reports whether some estimate is so near its budget that it should not decide the gate.
// diff may be nil.
func (b Budgets) needExactFigures(weight Weight, diff *Diff) bool {
	isNear := func(estimate, budget int64) bool {
		return budget > 0 && max(estimate-budget, budget-estimate) <= budget/10
	}
	sceneIsNear := func(s Scene) bool { return s.SentIsEstimate && isNear(s.SentBytes, b.Scene.SentBytes) }
	return weight.SentIsEstimate && isNear(weight.SentBytes, b.SentBytes) ||
		diff != nil && diff.PatchSentIsEstimate && isNear(diff.PatchSentBytes, b.PatchSentBytes) ||
		slices.ContainsFunc(weight.Scenes, sceneIsNear)
}

// kindBytes sums the assets of each kind. An artifact that several of them have counts once.
func kindBytes(assets []*Asset) map[string]int64 {
	type kindFile struct{ kind, name string }
	counted := map[kindFile]bool{}
	sums := map[string]int64{}
	for _, a := range assets {
		sums[a.Kind] += a.Bytes
		for _, artifact := range a.Artifacts {
			key := kindFile{kind: a.Kind, name: artifact.Name}
			if counted[key] {
				sums[a.Kind] -= artifact.Bytes
			}
			counted[key] = true
		}
	}
	return sums
}

func (g *Ruling) checkSizes(assets []*Asset, b Budgets) {
	g.checkBudget("total size", "the release", g.TotalBytes, b.TotalBytes)
	g.checkBudget("size as sent", "the release, as sent,", g.SentBytes, b.SentBytes)
	for _, name := range slices.Sorted(maps.Keys(b.KindBytes)) {
		g.checkBudget(name+" size", "the kind "+name, g.KindBytes[name], b.KindBytes[name])
	}
	if b.AssetBytes == 0 {
		return
	}
	var tooLarge pack.Diagnostics
	var largest int64
	for _, a := range assets {
		largest = max(largest, a.Bytes)
		tooLarge = append(tooLarge, overBudget(a.subject(), a.Bytes, b.AssetBytes, Size).In(a.SourcePath)...)
	}
	g.add("asset size", "the largest has "+Size(largest)+" of "+Size(b.AssetBytes), tooLarge)
}

// sceneFigures are the parts of a Cost, each with the name of its check and the words for its amounts.
var sceneFigures = []struct {
	name, subject string
	of            func(Cost) int64
	word          func(int64) string
}{
	{name: "scene download", subject: "the download of", word: Size, of: func(c Cost) int64 { return c.SentBytes }},
	{name: "scene requests", subject: "loading", word: requests, of: func(c Cost) int64 { return int64(c.Requests) }},
	{name: "scene GPU memory", subject: "on the GPU,", word: Size, of: func(c Cost) int64 { return c.GPUBytes }},
}

func requests(count int64) string {
	if count == 1 {
		return "1 request"
	}
	return strconv.FormatInt(count, 10) + " requests"
}

func (g *Ruling) checkScenes(budgets Cost) {
	for _, figure := range sceneFigures {
		budget := figure.of(budgets)
		if budget == 0 {
			continue
		}
		var tooCostly pack.Diagnostics
		var most int64
		for _, scene := range g.Scenes {
			amount := figure.of(scene.Cost)
			most = max(most, amount)
			subject := figure.subject + " the scene " + scene.GUID
			tooCostly = append(tooCostly, overBudget(subject, amount, budget, figure.word).In(scene.SourcePath)...)
		}
		summary := fmt.Sprintf("the costliest takes %s of %s", figure.word(most), figure.word(budget))
		if len(g.Scenes) == 0 {
			summary = "there is no scene"
		}
		g.add(figure.name, summary, tooCostly)
	}
}

func (g *Ruling) checkBudget(name, subject string, bytes, budget int64) {
	if budget > 0 {
		g.add(name, Size(bytes)+" of "+Size(budget), overBudget(subject, bytes, budget, Size))
	}
}

func overBudget(subject string, amount, budget int64, word func(int64) string) pack.Diagnostics {
	if amount <= budget {
		return nil
	}
	actual := word(amount) + ", which is " + word(amount-budget) + " more"
	return pack.Diagnostics{pack.Fault(diag.OverBudget, subject, "at most "+word(budget), actual, budgetHint).
		Saying("%s takes %s than its budget of %s", subject, actual, word(budget))}
}
