package gltf

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/producer/gltf/model"
	"github.com/packcook/packcook/pack"
)

// nodeNames returns the name of each node, as Name components, joint paths and
// target ids all have it. The engine finds a joint by its name alone, and an
// animated node by the names from its root, so those must exist and be unique.
func nodeNames(m *model.Model) []string {
	names, joint, onPath := make([]string, len(m.Nodes)), make([]bool, len(m.Nodes)), make([]bool, len(m.Nodes))
	climb := func(node int) {
		for ; node >= 0 && !onPath[node]; node = m.Parents[node] {
			onPath[node] = true
		}
	}
	for _, skin := range m.Skins {
		for _, node := range skin.Joints {
			joint[node] = true
			climb(int(node))
		}
	}
	for _, animation := range m.Animations {
		for _, channel := range animation.Channels {
			climb(int(model.Or(channel.Target.Node, -1)))
		}
	}
	taken := map[string]bool{}
	for i, node := range m.Nodes {
		if names[i] = node.Name; joint[i] {
			names[i] = strings.ReplaceAll(node.Name, "/", "_")
		}
		taken[names[i]] = true
	}
	ordinals := map[string]int{"Node": -1}
	fresh := func(name string) string {
		for {
			ordinals[name]++
			if candidate := name + "_" + strconv.Itoa(ordinals[name]+1); !taken[candidate] {
				taken[candidate] = true
				return candidate
			}
		}
	}
	type sibling struct {
		parent int
		name   string
	}
	ofJoints, siblings := map[string]bool{}, map[sibling]bool{}
	for _, joints := range []bool{true, false} { // joints choose first
		for i, name := range names {
			switch {
			case joint[i] != joints:
				continue
			case name == "" && onPath[i]:
				names[i] = fresh("Node")
			case ofJoints[name] || onPath[i] && siblings[sibling{m.Parents[i], name}]:
				names[i] = fresh(name)
			}
			if joint[i] {
				ofJoints[names[i]] = true
			}
			if onPath[i] {
				siblings[sibling{m.Parents[i], names[i]}] = true
			}
		}
	}
	return names
}

// pathOf returns the names from a node's root down to it.
func (c *conversion) pathOf(node int) (path []string) {
	for ; node >= 0; node = c.Parents[node] {
		path = append(path, c.names[node])
	}
	slices.Reverse(path)
	return path
}

var targetNamespace = pack.MustGUID("3179f519-d927-4ff2-b596-6fd077023911")

// targetID is how the engine's animation channels name a node.
func (c *conversion) targetID(node int) string {
	data := slices.Clone(targetNamespace[:])
	for _, name := range c.pathOf(node) {
		data = append(binary.LittleEndian.AppendUint32(data, uint32(len(name))), name...)
	}
	id := pack.DigestOf(data)
	id[6], id[8] = id[6]&0x0f|0x80, id[8]&0x3f|0x80
	return hex.EncodeToString(id[:16])
}
