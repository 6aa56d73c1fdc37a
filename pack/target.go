package pack

import "fmt"

// A Target is an era of the engine. The two reject each other's meshes, scenes
// and digests.
type Target string

// The targets.
const (
	Current Target = "current"
	Studio  Target = "studio-0.3"
)

// ParseTarget reads a target's name.
func ParseTarget(name string) (Target, error) {
	if target := Target(name); target == Current || target == Studio {
		return target, nil
	}
	return "", fmt.Errorf("unknown target %q: use %q or %q", name, Current, Studio)
}

// Other returns the target of the other era.
func (t Target) Other() Target {
	if t == Studio {
		return Current
	}
	return Studio
}
