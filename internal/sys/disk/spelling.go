package disk

import (
	"os"
	"path/filepath"

	"golang.org/x/text/unicode/norm"
)

// AsStored returns a name as the disk spells it, where the two differ only in how accents are encoded.
// An editor writes "é" as one character, and a file that has come from macOS may have it as two.
func AsStored(name string) string {
	folder, base := filepath.Dir(name), filepath.Base(name)
	if _, err := os.Lstat(name); err == nil || folder == name {
		return name
	}
	folder = AsStored(folder)
	entries, _ := os.ReadDir(folder) // Whoever opens the name reports what is wrong with it.
	for _, entry := range entries {
		if norm.NFC.String(entry.Name()) == norm.NFC.String(base) {
			return filepath.Join(folder, entry.Name())
		}
	}
	return filepath.Join(folder, base)
}
