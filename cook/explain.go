package cook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/engine/cooked"
)

// An Explanation names the input that made a declaration cook.
type Explanation struct {
	Declaration string `json:"declaration"`
	Cause       string `json:"cause"`
}

// changeSince compares the inputs of an earlier cook with the present ones, and
// words the difference. It returns "" if there is none.
func (s *state) changeSince(earlier *cooked.Manifest, now cooked.Inputs, files *reader) string {
	switch {
	case s.otherRelease:
		return "packcook changed"
	case earlier == nil:
		return "no earlier build of it into this output is known"
	case earlier.Inputs.Target != now.Target:
		return fmt.Sprintf("the target changed from %s to %s", earlier.Inputs.Target, now.Target)
	case earlier.Inputs.Declaration != now.Declaration:
		return "the declaration changed"
	case earlier.Inputs.ProducerVersion != now.ProducerVersion:
		return fmt.Sprintf("its producer changed from version %s to %s", earlier.Inputs.ProducerVersion, now.ProducerVersion)
	case earlier.Inputs.ProducerIdentity != now.ProducerIdentity:
		return "its plugin or JavaScript engine changed"
	}
	reads, readable := files.present(earlier.Inputs.Reads)
	if !readable || len(now.Closure) != len(earlier.Inputs.Closure) {
		return "one of its files cannot be read"
	}
	return strings.Join(changes(slices.Concat(earlier.Inputs.Closure, earlier.Inputs.Reads), slices.Concat(now.Closure, reads)), "; ")
}

func changes(before, after []cooked.Read) (causes []string) {
	for i, read := range after {
		switch {
		case read == before[i]:
		case read.Ref != before[i].Ref:
			causes = append(causes, "its source is now "+read.Ref)
		case read.Absent():
			causes = append(causes, read.String()+" was removed")
		case before[i].Absent():
			causes = append(causes, read.String()+" appeared")
		default:
			causes = append(causes, read.String()+" changed")
		}
	}
	return causes
}
