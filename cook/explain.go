package cook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/pack"
)

// An Explanation names the input that made a declaration cook.
type Explanation struct {
	Declaration string `json:"declaration"`
	Cause       string `json:"cause"`
}

// changeSince compares the inputs of an earlier cook with the present ones, and
// words the difference. It returns "" if there is none.
func (s *state) changeSince(earlier *pack.Manifest, now pack.Inputs, files *reader) string {
	switch {
	case s.otherRelease:
		return "packcook changed"
	case earlier == nil:
		return "no earlier build of it into this output is known"
	case earlier.Inputs.Target != now.Target:
		return fmt.Sprintf("the target changed from %s to %s", earlier.Inputs.Target, now.Target)
	}
	var causes []string
	if earlier.Inputs.Declaration != now.Declaration {
		causes = append(causes, "the declaration changed")
	} else if earlier.Inputs.ProducerVersion != now.ProducerVersion {
		causes = append(causes, fmt.Sprintf("its producer changed from version %s to %s", earlier.Inputs.ProducerVersion, now.ProducerVersion))
	}
	reads, readable := files.present(earlier.Inputs.Reads)
	if !readable || len(now.Closure) != len(earlier.Inputs.Closure) {
		causes = append(causes, "one of its files cannot be read")
	} else {
		causes = appendChanges(causes, slices.Concat(earlier.Inputs.Closure, earlier.Inputs.Reads), slices.Concat(now.Closure, reads))
	}
	return strings.Join(causes, "; ")
}

func appendChanges(causes []string, before, after []pack.Read) []string {
	for i, read := range after {
		switch {
		case read == before[i]:
		case read.Ref != before[i].Ref:
			causes = append(causes, "its source is now "+read.Ref)
		case read.Digest == pack.Digest{}:
			causes = append(causes, read.Ref+" was removed")
		case before[i].Digest == pack.Digest{}:
			causes = append(causes, read.Ref+" appeared")
		default:
			causes = append(causes, read.Ref+" changed")
		}
	}
	return causes
}
