package cache_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// keptLists is how many lists of reads a key keeps.
const keptLists = 8

// checkOut makes the models read a file that only this branch has, by way of a helper.
func (g *game) checkOut(branch int) {
	part := fmt.Sprint("part", branch)
	g.write(Files{"helper": "include " + part, part: "the same atlas"})
}

func TestGoingBackCooksNothing(t *testing.T) {
	g := newGame(t)
	g.addModels(3, "include helper")
	for _, cooks := range []int{3, 0} {
		for branch := range keptLists {
			g.checkOut(branch)
			g.build(cooks)
		}
	}
}

func TestTheListThatWasUsedLongestAgoGoes(t *testing.T) {
	g := newGame(t)
	g.addModels(1, "include helper")
	for branch := range keptLists {
		g.checkOut(branch)
		g.build(1)
	}
	for _, step := range []struct{ branch, cooks int }{
		{branch: 0, cooks: 0},
		{branch: keptLists, cooks: 1},
		{branch: 0, cooks: 0},
		{branch: 1, cooks: 1},
	} {
		g.checkOut(step.branch)
		g.build(step.cooks)
	}
}

func TestTheRemoteCacheKeepsTheListsOfOtherMachines(t *testing.T) {
	eachRemote(t, func(_ *testing.T, g *game, _ *remoteCache) {
		g.addModels(3, "include helper")
		for _, cooks := range []int{3, 0} {
			for branch := range 3 {
				g.forgetLocally()
				g.checkOut(branch)
				g.build(cooks)
			}
		}
	})
}

func TestAChangedListIsAnAppend(t *testing.T) {
	g := newGame(t)
	g.addModels(20, "include helper")
	g.checkOut(0)
	g.build(20)
	index := filepath.Join(g.BuildCacheRoot, "packcook-v1", "index")
	before := Must(os.ReadFile(index))
	g.checkOut(1)
	g.build(20)
	if after := Must(os.ReadFile(index)); !bytes.HasPrefix(after, before) {
		t.Error("the index was rewritten")
	}
}
