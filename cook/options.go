package cook

import (
	"path/filepath"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// Options describe one Build. Package config has their fields, and reads them from a project.
type Options = config.Options

// checkOut refuses an output that the next scan would read as declarations.
func checkOut(o Options, project *source.Project) error {
	root, overlaps := project.Overlaps(filepath.Join(o.Out, pack.AssetsDir), o.Target)
	if !overlaps {
		return nil
	}
	return pack.Fault(pack.CodeOutputInRoot, "the output "+o.Out, "a folder that no scan enters", "its "+pack.AssetsDir+" folder overlapping the root "+root,
		"choose an --out outside the roots, or one named dist")
}
