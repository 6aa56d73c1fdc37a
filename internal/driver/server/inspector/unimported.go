package inspector

import (
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/engine/art"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/pack"
)

// unimportedArt mentions the art that has no sidecar and that nothing reads, as a build does.
func unimportedArt(st *State, rows []link.Row) pack.Diagnostics {
	if st.Diagnostics.Blocked() {
		return nil // The rows are those of earlier files.
	}
	options, project, err := st.openProject()
	if err != nil {
		return nil // The next pass reports that.
	}
	declarations, _ := project.Scan(options.Target)
	audit := art.NewAudit(project, options.Target, art.ImportersAmong(standard.Producers()), declarations)
	if len(audit.Diagnostics()) == 0 {
		return nil
	}
	// What a model reads is known only once it has cooked, so until then nothing is said of the art around it.
	var unsure []string
	for i, row := range rows {
		if i > 0 && rows[i-1].Declaration == row.Declaration {
			continue
		}
		if row.Lifecycle != catalog.Current && len(row.Source.Assets) > 1 {
			unsure = append(unsure, path.Dir(row.Source.Path))
		}
		audit.NoteRead(row.Source.SourcePath)
		for _, read := range row.Declaration.Inputs.Reads {
			if file, err := fileOf(project, row.Source.Path, read); err == nil {
				audit.NoteRead(file)
			}
		}
	}
	return slices.DeleteFunc(audit.Diagnostics(), func(d *pack.Diagnostic) bool {
		isUnsure := slices.ContainsFunc(unsure, func(folder string) bool { return source.Within(folder, d.File) })
		return d.Code != diag.ArtUnused || isUnsure
	})
}

// fileOf returns the path that a declaration's read names. It is no path of any art unless the read is of a file.
func fileOf(project *source.Project, declaration string, read cooked.Read) (string, error) {
	if read.Kind == cooked.ReadProbe {
		return probe.ParseKey(read.Ref).Name, nil
	}
	ref, written, _ := strings.Cut(read.Ref, "\n")
	file, err := project.Resolve(declaration, ref)
	if err != nil || read.Kind != cooked.ReadSought {
		return file, err
	}
	return project.Seek(file, written)
}
