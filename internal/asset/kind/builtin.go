package kind

import "github.com/packcook/packcook/pack"

// A Builtin is a mesh that the engine makes itself.
type Builtin struct {
	GUID     pack.GUID
	Geometry string
}

// Builtins lists the engine's meshes. The studio-0.3 runtime knows them without
// a catalog row; the current one needs a row for each that is used.
var Builtins = []Builtin{
	{GUID: pack.MustGUID("cbe42beb-8975-5096-b3a1-3dda4cb4c077"), Geometry: "procedural-cube"},
	{GUID: pack.MustGUID("22592f07-d967-5116-b29c-fa9781929ba8"), Geometry: "procedural-triangle"},
	{GUID: pack.MustGUID("339338aa-a338-581c-9fc5-744267ef8a51"), Geometry: "procedural-quad"},
	{GUID: pack.MustGUID("95730fd2-9846-5f84-8658-0b3c971eb263"), Geometry: "procedural-sphere"},
	{GUID: pack.MustGUID("692d38b4-8cac-5fb2-9dcf-f389e076d6bf"), Geometry: "procedural-nine-slice-quad"},
	{GUID: pack.MustGUID("ab20af21-0764-55be-a7f2-b80ab3d46a0a"), Geometry: "procedural-cylinder"},
}

// IsBuiltin reports whether guid names one of Builtins.
func IsBuiltin(guid pack.GUID) bool {
	for _, builtin := range Builtins {
		if builtin.GUID == guid {
			return true
		}
	}
	return false
}

// studioCylinder is a mesh that Studio registers for every game. The engine itself does not know it.
var studioCylinder = pack.MustGUID("c1111111-0000-5000-8000-000000000001")

// IsSupplied reports whether guid names a mesh that a game of the target has without declaring it.
func IsSupplied(target pack.Target, guid pack.GUID) bool {
	return IsBuiltin(guid) || target == pack.Studio && guid == studioCylinder
}
