package paths

import (
	"path"
	"path/filepath"
	"strings"
)

// Rel returns the path, with slashes, from a folder to a name. Both are absolute.
func Rel(folder, name string) string {
	if relative, err := filepath.Rel(folder, name); err == nil {
		return filepath.ToSlash(relative)
	}
	volume := filepath.VolumeName(filepath.Clean(name))
	return path.Join(aboveVolumes(folder), folderOf(volume), filepath.ToSlash(filepath.Clean(name)[len(volume):]))
}

// Join returns the absolute name that a clean path leads to from a folder. It undoes Rel.
func Join(folder, at string) string {
	if onWindows && strings.HasPrefix(at, "../") {
		below, leaves := strings.CutPrefix(at, aboveVolumes(folder))
		first, rest, _ := strings.Cut(below, "/")
		if leaves && IsVolume(first) {
			return filepath.Join(volumeOf(first)+`\`, rest)
		}
	}
	return filepath.Join(folder, at)
}

// IsVolume reports whether one name of a path stands for a drive or a share. No folder lists those.
func IsVolume(name string) bool { return onWindows && strings.HasSuffix(name, ":") }

// aboveVolumes returns the path from a folder to the one that holds the volumes, with a slash at its end.
func aboveVolumes(folder string) string {
	names := strings.FieldsFunc(folder[len(filepath.VolumeName(folder)):], func(c rune) bool { return c == '\\' })
	return strings.Repeat("../", len(names)+1)
}

// folderOf gives D: for the drive d:, and nas|art: for the share \\nas\art. No real folder can have such a name.
func folderOf(volume string) string {
	if share, isShare := strings.CutPrefix(volume, `\\`); isShare {
		return strings.ReplaceAll(share, `\`, "|") + ":"
	}
	return strings.ToUpper(volume)
}

func volumeOf(folder string) string {
	if !strings.Contains(folder, "|") {
		return folder
	}
	return `\\` + strings.ReplaceAll(strings.TrimSuffix(folder, ":"), "|", `\`)
}
