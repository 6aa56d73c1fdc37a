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
