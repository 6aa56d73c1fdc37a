package lower

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/pack"
)

// A namer gives nodes the names that Name components, joint paths and target ids all use.
//
// The engine finds a joint by its name alone, and an animated node by the names on the path from its root. So a joint
// needs a name that no other node has, and a node on such a path needs one that no sibling on a path has.
type namer struct {
	nodes   []model.Node
	names   []string
	isJoint []bool
	onPath  []bool

	// all has every name, so that a made-up one equals none.
	all nameSet
	// ofJoints and onPaths have the names that are settled.
	ofJoints map[string]bool
	onPaths  map[childName]bool
}

type childName struct {
	parent int
	name   string
}

// unnamed starts the name of a node that needs one and has none.
const unnamed = "Node"

func nodeNames(source *model.Model) []string {
	n := &namer{
		nodes:    source.Nodes,
		names:    make([]string, len(source.Nodes)),
		isJoint:  make([]bool, len(source.Nodes)),
		onPath:   make([]bool, len(source.Nodes)),
		all:      newNameSet(),
		ofJoints: map[string]bool{},
		onPaths:  map[childName]bool{},
	}
	// Node_1 is the first made-up name, whereas Hip_2 is the first after Hip.
	n.all.repeats[unnamed] = -1
	n.markPaths(source)
	for node := range n.nodes {
		n.names[node] = n.nodes[node].Name
		if n.isJoint[node] {
			// A slash divides the parts of a joint's path.
			n.names[node] = strings.ReplaceAll(n.names[node], "/", "_")
		}
		n.all.taken[n.names[node]] = true
	}
	// Joints choose first.
	for _, joints := range []bool{true, false} {
		for node := range n.nodes {
			if n.isJoint[node] == joints {
				n.settle(node)
			}
		}
	}
	return n.names
}

func (n *namer) markPaths(source *model.Model) {
	climb := func(node int) {
		for ; node != model.None && !n.onPath[node]; node = n.nodes[node].Parent {
			n.onPath[node] = true
		}
	}
	for node := range n.nodes {
		if n.nodes[node].Posable {
			climb(node)
		}
	}
	for _, skin := range source.Skins {
		for _, node := range skin.Joints {
			n.isJoint[node] = true
			climb(node)
		}
	}
	for _, clip := range source.Clips {
		for _, channel := range clip.Channels {
			climb(channel.Node)
		}
	}
}

// settle renames a node if its own name will not do.
func (n *namer) settle(node int) {
	name := n.names[node]
	parent := n.nodes[node].Parent
	switch {
	case name == "" && n.onPath[node]:
		name = n.all.numbered(unnamed)
	case n.ofJoints[name], n.onPath[node] && n.onPaths[childName{parent: parent, name: name}]:
		name = n.all.numbered(name)
	}
	n.names[node] = name
	if n.isJoint[node] {
		n.ofJoints[name] = true
	}
	if n.onPath[node] {
		n.onPaths[childName{parent: parent, name: name}] = true
	}
}

// A nameSet hands out names that differ from each other.
type nameSet struct {
	taken   map[string]bool
	repeats map[string]int
}

func newNameSet() nameSet { return nameSet{taken: map[string]bool{}, repeats: map[string]int{}} }

// claim returns the name itself if it is free, and otherwise a numbered one.
func (s nameSet) claim(name string) string {
	if s.taken[name] {
		return s.numbered(name)
	}
	s.taken[name] = true
	return name
}

// numbered returns the first of base_2, base_3 and so on that is free.
func (s nameSet) numbered(base string) string {
	for {
		s.repeats[base]++
		if name := base + "_" + strconv.Itoa(s.repeats[base]+1); !s.taken[name] {
			s.taken[name] = true
			return name
		}
	}
}

// pathOf returns the names from a node's root down to the node.
func (l *lowering) pathOf(node int) []string {
	var path []string
	for ; node != model.None; node = l.Nodes[node].Parent {
		path = append(path, l.names[node])
	}
	slices.Reverse(path)
	return path
}

var targetNamespace = pack.MustGUID("3179f519-d927-4ff2-b596-6fd077023911")

// targetID is how the engine's animation channels name a node: a UUID of version 8 made from the node's path.
func (l *lowering) targetID(node int) string {
	data := slices.Clone(targetNamespace[:])
	for _, name := range l.pathOf(node) {
		data = binary.LittleEndian.AppendUint32(data, uint32(len(name)))
		data = append(data, name...)
	}
	id := pack.DigestOf(data)
	id[6] = id[6]&0x0f | 0x80
	id[8] = id[8]&0x3f | 0x80
	return hex.EncodeToString(id[:16])
}
