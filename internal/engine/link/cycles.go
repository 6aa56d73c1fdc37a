package link

import (
	"fmt"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A cycleSearch follows refs depth first. It has its own stack, since a chain of refs may be very long.
type cycleSearch struct {
	*assetTable
	stack []visit
	// depth holds, for each asset, its place on the stack counted from 1, or else unvisited or finished.
	depth []int
}

const (
	unvisited = 0
	finished  = -1
)

// A visit is an asset whose refs are being followed.
type visit struct {
	position int // in assetTable.assets
	nextRef  int
}

// checkCycles reports each ref that leads back to an asset which is waiting for it.
func (t *assetTable) checkCycles() {
	search := cycleSearch{assetTable: t, depth: make([]int, len(t.assets))}
	for start := range t.assets {
		if search.depth[start] == unvisited {
			search.enter(start)
		}
		for len(search.stack) > 0 {
			search.step()
		}
	}
}

func (s *cycleSearch) enter(position int) {
	s.stack = append(s.stack, visit{position: position})
	s.depth[position] = len(s.stack)
}

// step follows the next ref of the asset on top of the stack, or leaves that asset.
func (s *cycleSearch) step() {
	top := &s.stack[len(s.stack)-1]
	from := &s.assets[top.position]
	// As in the engine, the outputs of scripts may refer to each other.
	if top.nextRef == len(from.refs()) || from.owner.Scripted() || kind.DefersRefs(from.Kind) {
		s.depth[top.position] = finished
		s.stack = s.stack[:len(s.stack)-1]
		return
	}
	ref := from.refs()[top.nextRef]
	top.nextRef++

	to, declared := s.byGUID[ref.GUID]
	if !declared || s.depth[to] == finished {
		return
	}
	if s.depth[to] == unvisited {
		s.enter(to)
		return
	}
	s.reportCycle(from, ref, s.stack[s.depth[to]-1:])
}

// longestCycleShown bounds the assets that a message lists.
const longestCycleShown = 16

func (s *cycleSearch) reportCycle(from *asset, ref pack.Ref, cycle []visit) {
	var steps []string
	for _, member := range cycle[:min(len(cycle), longestCycleShown)] {
		a := &s.assets[member.position]
		steps = append(steps, fmt.Sprintf("%s (%s)", a.GUID, a.owner.Path))
	}
	if len(cycle) > longestCycleShown {
		steps = append(steps, fmt.Sprintf("%d more", len(cycle)-longestCycleShown))
	}
	steps = append(steps, ref.GUID.String())

	const hint = "remove one ref of the cycle"
	actual := "the cycle " + strings.Join(steps, " → ")
	fault := pack.Fault(diag.Cycle, from.refSubject(), "refs that never lead back", actual, hint)
	s.report(from.owner, ref.At, fault.Saying("this ref closes %s", actual))
}
