package kind_test

import (
	"encoding/binary"
	"strings"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

const (
	vertex = "0,0,0,0,1,0,0,0,1,0,0,1"
	facts  = `{"submeshes":[{"indexOffset":0,"indexCount":0,"vertexCount":1,"topology":"point-list","materialSlot":0}],` +
		`"aabb":[0,0,0,0,0,0],"materialSlots":[{"slotName":"a"}]}`
)

var (
	zeros = strings.Repeat("\x00", 48)

	// These are mesh binaries of one vertex: a header, the vertex and the facts.
	meshV2 = words(2, 1, 12, 12, 0, 0, uint32(len(facts))) + zeros + facts
	meshV4 = words(4, 1, 15, 48, 1, 48, 0, 0, 0, uint32(len(facts)), 0, 0) + layoutDigest + zeros + facts

	layoutDigest = ("vlp-v1-06f3f75c" + zeros)[:32]

	bareMesh = sample{kind: "mesh", payload: "{}"}
	mesh     = sample{kind: "mesh", payload: `{
		'vertices':[` + vertex + "," + vertex + `],
		'indices':[0,1,0],
		'submeshes':[{'indexOffset':0,'indexCount':3,'topology':'triangle-list'}]}`}
)

func words(values ...uint32) string {
	return string(fixture.Must(binary.Append(nil, binary.LittleEndian, values)))
}

var meshRules = []rule{
	{asset: mesh},
	{asset: mesh.with("[0,1,0]", "[0,0,0]"), both: "the last vertex"},
	{asset: mesh.with("[0,1,0]", "[0,2,0]"), both: "indices[1]"},
	{asset: mesh.with("[0,0,0,", "[0,0,"), both: "12 numbers for each vertex"},
	{asset: mesh.with("'indexCount':3", "'indexCount':4"), both: "indexCount"},
	{asset: mesh.with("'topology'", "'materialSlot':1,'topology'"), current: "materialSlot"},
	{
		asset:   mesh.with("{", "{'lods':[{'meshRef':0,'screenCoverage':0.2},{'meshRef':1,'screenCoverage':0.5}],"),
		current: "below 0.2",
	},
	{asset: bareMesh.with("{}", "{'geometry':'procedural-cube'}"), studio: otherEra},
	{asset: bareMesh.artifact("body", "m", meshV2), current: otherEra},
	{asset: bareMesh.artifact("body", "m", meshV4), studio: otherEra},
	{asset: bareMesh.artifact("body", "m", meshV2[:60]), current: otherEra, studio: "shorter"},
	{
		asset:   bareMesh.artifact("body", "m", strings.Replace(meshV4, "75c", "75d", 1)),
		current: "layout digest",
		studio:  otherEra,
	},
	{
		asset:   bareMesh.artifact("body", "m", strings.Replace(meshV4, `"a"`, `" "`, 1)),
		current: `artifact "body": materialSlots[0].slotName`,
		studio:  otherEra,
	},
}
