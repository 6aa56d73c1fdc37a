// Package setting finds misspelled and unsupported names among a sidecar's importSettings, for any importer.
//
// The settings are a free-form object that other tools write to as well, so an unknown name must pass. But one that
// is nearly a known name is a slip, and ignoring it would give art that loads and looks wrong.
package setting

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// common are the names that any sidecar may have.
var common = []string{
	// The settings of textures, which images and models share.
	"colorSpace", "mipmap", "compressionMode", "compression", "downscaleMaxDimension",
	"quality", "use", "alphaCutoff", "opaque", "exifOrientation", "addressMode",
	// What makes meshes and clips smaller, in a model of any format.
	"optimizeMeshes", "cheapTangents", "positionError", "normalError", "uvError", "animationError",
	// What a profile gives every source, and only fonts read.
	"trimAtlas",
	// What the link step reads.
	"fold",
	// What the import command records.
	"signatures",
	// What the engine's own tools write or read.
	"filterMode", "defaultSceneIndex", "diagnostics", "standardMaterialGuid", "geometry", "playback",
	"meshCards", "meshDistanceField", "meshCollision",
}

// notBuiltIn are the engine's settings that only its own importers can honour.
var notBuiltIn = []string{"meshCards", "meshDistanceField"}

// CheckNames reports each setting whose name is a near miss of a known one, and suggests that one.
// The engine's settings and those of textures are always known, and letter case does not count.
// It also reports a setting of the engine's that no built-in importer can honour.
func CheckNames(checker *pack.Checker, importSettings jsondoc.Value, own ...string) {
	known := slices.Concat(own, common)
	for name, value := range importSettings.Members() {
		isOn := value.Type() != jsondoc.Null && (value.Type() != jsondoc.Bool || value.True())
		if isOn && slices.Contains(notBuiltIn, name) {
			reportNotBuiltIn(checker, name, value)
		}
		if meant, isMiss := nearMiss(name, known); isMiss {
			ReportMiss(checker, name, value, meant)
		}
	}
}

func reportNotBuiltIn(checker *pack.Checker, name string, value jsondoc.Value) {
	const hint = "remove it, or let the engine's own importer stand by, as docs/sdk.md describes"
	fault := pack.Fault(diag.NotBuiltIn, value.Path(), "a setting that the built-in importer has", name, hint)
	checker.Add(fault.Saying("only the engine's own importer can honour the setting %s", name), value.Position())
}

// ReportMiss reports a setting that was written under a wrong name.
func ReportMiss(checker *pack.Checker, name string, value jsondoc.Value, meant string) {
	hint := fmt.Sprintf("rename it to %q, or remove it", meant)
	fault := pack.Fault(diag.ImportSettings, value.Path(), strconv.Quote(meant), strconv.Quote(name), hint)
	checker.Add(fault.Saying("there is no setting %q; did you mean %q?", name, meant), value.Position())
}

// nearMiss returns the known name that is nearest to an unknown one, if it is near enough to have been meant.
func nearMiss(name string, known []string) (meant string, isMiss bool) {
	if slices.ContainsFunc(known, func(candidate string) bool { return strings.EqualFold(candidate, name) }) {
		return "", false
	}
	written := strings.ToLower(separators.Replace(name))
	fewest := 0
	for _, candidate := range known {
		allowed := allowedEdits(candidate)
		if len(written) > len(candidate)+allowed {
			continue
		}
		edits := distance(written, strings.ToLower(candidate))
		if edits <= allowed && (!isMiss || edits < fewest) {
			meant = candidate
			fewest = edits
			isMiss = true
		}
	}
	return meant, isMiss
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "", ".", "")

// allowedEdits grows with a name's length, because one edit turns a short name into another real word.
func allowedEdits(name string) int {
	switch {
	case len(name) < 5:
		return 0
	case len(name) < 10:
		return 1
	case len(name) < 18:
		return 2
	}
	return 3
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn one name into another.
func distance(a, b string) int {
	// edits[i][j] is the distance between a[:i] and b[:j].
	edits := make([][]int, len(a)+1)
	for i := range edits {
		edits[i] = make([]int, len(b)+1)
		for j := range edits[i] {
			if i == 0 || j == 0 {
				edits[i][j] = i + j
				continue
			}
			replacing := edits[i-1][j-1]
			if a[i-1] != b[j-1] {
				replacing++
			}
			edits[i][j] = min(replacing, edits[i-1][j]+1, edits[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				edits[i][j] = min(edits[i][j], edits[i-2][j-2]+1)
			}
		}
	}
	return edits[len(a)][len(b)]
}
