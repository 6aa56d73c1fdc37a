package graph_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/graph"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func guid(n int) pack.GUID { return pack.MustGUID(fixture.GUID(n)) }

// A script stands for a declaration whose assets are known only once it has run. It returns those that it makes.
type script func(read func(asset int) (present bool)) []int

// An evaluation runs scripts in a graph.
type evaluation struct {
	scripts []script
	// purposes has that of a script's first run, if it is not action.Cooking.
	purposes map[int]action.Purpose
	// outcomes has, for each script, what its last run read and made, or its error.
	outcomes []string
	runs     []int
}

func (e *evaluation) run(t *testing.T, width int, order []int) {
	t.Helper()
	e.outcomes = make([]string, len(e.scripts))
	e.runs = make([]int, len(e.scripts))
	nodes := graph.New(width)
	for _, i := range order {
		declared := new(cooked.Manifest)
		declared.Producer = pack.SuffixScript
		nodes.Add(i, fmt.Sprint("s", i), declared)
	}
	if err := nodes.Run(context.Background(), e.evaluate); err != nil {
		t.Fatal(err)
	}
}

func (e *evaluation) evaluate(ctx context.Context, node *graph.Node) (graph.Result, error) {
	i := node.Index
	e.runs[i]++
	var seen []int
	var failure error
	made := e.scripts[i](func(asset int) bool {
		runtime.Gosched()
		_, err := node.Asset(ctx, guid(asset), e.purposes[i])
		if err == nil {
			seen = append(seen, asset)
		} else if !errors.Is(err, fs.ErrNotExist) && failure == nil {
			failure = err
		}
		return err == nil
	})
	manifest := new(cooked.Manifest)
	if failure != nil {
		e.outcomes[i] = failure.Error()
		return graph.Result{Manifest: manifest}, nil
	}
	for _, asset := range made {
		manifest.Assets = append(manifest.Assets, pack.Declared{GUID: guid(asset)})
		manifest.Bodies = append(manifest.Bodies, cooked.Body{})
	}
	e.outcomes[i] = fmt.Sprint("saw ", seen, " made ", made)
	return graph.Result{Manifest: manifest}, nil
}

func inOrder(count int) (order []int) {
	for i := range count {
		order = append(order, i)
	}
	return order
}

// needing makes an asset only if another exists.
func needing(needed, made int) script {
	return func(read func(int) bool) []int {
		if !read(needed) {
			return nil
		}
		return []int{made}
	}
}

// trying makes an asset whether or not another exists.
func trying(tried, made int) script {
	return func(read func(int) bool) []int {
		read(tried)
		return []int{made}
	}
}

func TestAChainBehindAnAbsentAssetResolves(t *testing.T) {
	e := evaluation{scripts: []script{trying(2, 3), needing(1, 2), trying(99, 1)}}
	e.run(t, 2, inOrder(3))
	if got := strings.Join(e.outcomes, "; "); got != "saw [2] made [3]; saw [1] made [2]; saw [] made [1]" {
		t.Error(got)
	}
}

func TestALongChainRunsEachScriptAtMostTwice(t *testing.T) {
	const length = 300
	e := evaluation{}
	for i := range length - 1 {
		e.scripts = append(e.scripts, needing(i+2, i+1))
	}
	e.scripts = append(e.scripts, func(func(int) bool) []int { return []int{length} })
	e.run(t, 2, inOrder(length))
	if e.outcomes[0] != "saw [2] made [1]" {
		t.Error(e.outcomes[0])
	}
	for i, runs := range e.runs {
		if runs > 2 {
			t.Fatalf("script %d ran %d times", i, runs)
		}
	}
}

func TestFewCooksWaitAtOnce(t *testing.T) {
	var inside, most atomic.Int64
	e := evaluation{}
	for i := range 200 {
		e.scripts = append(e.scripts, func(read func(int) bool) []int {
			most.Store(max(most.Load(), inside.Add(1)))
			defer inside.Add(-1)
			read(999)
			return []int{i}
		})
	}
	e.run(t, 2, inOrder(200))
	if most.Load() > 12 || e.outcomes[199] != "saw [] made [199]" {
		t.Errorf("%d scripts were under way at once, and the last %s", most.Load(), e.outcomes[199])
	}
}

func TestCooksThatWaitForEachOtherAreACycle(t *testing.T) {
	e := evaluation{scripts: []script{trying(2, 1), trying(3, 2), trying(1, 3), trying(1, 4), trying(5, 5)}}
	e.run(t, 2, inOrder(5))
	for i, want := range []string{
		"s0 → s1 → s2 → s0", "s1 → s2 → s0 → s1", "s2 → s0 → s1 → s2", "saw [] made [4]", "s4 → s4",
	} {
		if !strings.Contains(e.outcomes[i], want) {
			t.Errorf("script %d: got %q, want %q", i, e.outcomes[i], want)
		}
	}
}

func TestALookUpMakesNoCycle(t *testing.T) {
	// The second script once read the first one's asset, so its look-up asks for that. Its cook no longer does.
	e := evaluation{scripts: []script{trying(2, 1), nil}}
	nodes := graph.New(2)
	for i := range 2 {
		declared := new(cooked.Manifest)
		declared.Assets = []pack.Declared{{GUID: guid(i + 1)}}
		nodes.Add(i, fmt.Sprint("s", i), declared)
	}
	e.scripts[1] = func(func(int) bool) []int { return []int{2} }
	e.outcomes = make([]string, 2)
	e.runs = make([]int, 2)
	var lookUpErr error
	fixture.Check(nodes.Run(context.Background(), func(ctx context.Context, node *graph.Node) (graph.Result, error) {
		if node.Index == 1 {
			_, lookUpErr = node.Asset(ctx, guid(1), action.LookingUp)
		}
		return e.evaluate(ctx, node)
	}))
	if lookUpErr == nil || errors.Is(lookUpErr, fs.ErrNotExist) || e.outcomes[0] != "saw [2] made [1]" {
		t.Errorf("the look-up gave %v, and the reader %s", lookUpErr, e.outcomes[0])
	}
}

func TestUnchangedResultsNeedNoWrongGuess(t *testing.T) {
	e := evaluation{
		scripts:  []script{needing(1, 2), trying(99, 1)},
		purposes: map[int]action.Purpose{0: action.ExpectingPresent, 1: action.ExpectingAbsent},
	}
	e.run(t, 2, inOrder(2))
	if e.runs[0] != 1 || e.outcomes[0] != "saw [1] made [2]" {
		t.Errorf("after %d runs it %s", e.runs[0], e.outcomes[0])
	}
}

// randomScript makes one of two assets of its own, by whether a few others exist.
func randomScript(random *rand.Rand, self, count int) script {
	reads := make([]int, random.IntN(3))
	for i := range reads {
		reads[i] = random.IntN(2*count + 2)
	}
	return func(read func(int) bool) []int {
		found := 0
		for _, asset := range reads {
			if read(asset) {
				found++
			}
		}
		return []int{2*self + found%2}
	}
}

func TestNoResultDependsOnOrderOrWidth(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		count := 2 + random.IntN(24)
		e := evaluation{}
		for i := range count {
			e.scripts = append(e.scripts, randomScript(random, i, count))
		}
		results := map[string]bool{}
		for _, width := range []int{1, 2, 7} {
			e.run(t, width, random.Perm(count))
			results[strings.Join(e.outcomes, "\n")] = true
		}
		if len(results) > 1 {
			for result := range maps.Keys(results) {
				t.Log("\n" + result)
			}
			t.Fatalf("seed %d has %d results", seed, len(results))
		}
	}
}

func TestADeferredNodeRunsOnlyIfItIsRead(t *testing.T) {
	e := evaluation{scripts: []script{needing(2, 1), trying(99, 2), trying(99, 3)}}
	e.outcomes = make([]string, 3)
	e.runs = make([]int, 3)
	nodes := graph.New(1)
	for i, add := range []func(int, string, *cooked.Manifest){nodes.Add, nodes.Defer, nodes.Defer} {
		declared := new(cooked.Manifest)
		declared.Assets = []pack.Declared{{GUID: guid(i + 1)}}
		add(i, fmt.Sprint("s", i), declared)
	}
	fixture.Check(nodes.Run(context.Background(), e.evaluate))
	if got := fmt.Sprint(e.runs, e.outcomes[0]); got != "[1 1 0]saw [2] made [1]" {
		t.Error(got)
	}
}

func TestAnErrorEndsEveryWait(t *testing.T) {
	nodes := graph.New(1)
	for i := range 3 {
		declared := new(cooked.Manifest)
		declared.Producer = pack.SuffixScript
		nodes.Add(i, fmt.Sprint("s", i), declared)
	}
	full := errors.New("the disk is full")
	err := nodes.Run(context.Background(), func(ctx context.Context, node *graph.Node) (graph.Result, error) {
		if node.Index == 2 {
			return graph.Result{}, full
		}
		if _, err := node.Asset(ctx, guid(9), action.Cooking); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a wait that was cut short gave %v", err)
		}
		return graph.Result{Manifest: new(cooked.Manifest)}, nil
	})
	if !errors.Is(err, full) {
		t.Error(err)
	}
}
