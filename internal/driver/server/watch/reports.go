package watch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/packcook/packcook/internal/sys/stamp"
)

// A system is the machine's source of events. It calls a function whenever something happens in a folder that it has
// been given. Tests put in one of their own.
type system interface {
	// add starts the reports on a folder, or starts them anew.
	add(f folder)
	remove(name string)
	close()
}

// terms say what a system's reports cost.
type terms struct {
	// descriptors is how many the reports may take, where each folder and each of its entries takes one, as with
	// kqueue. It is 0 where they take none.
	descriptors int
	// pinsFolders says that the folders above a watched one cannot be renamed, as on Windows. Such a system is given only
	// the project and the roots, and reports on all that lies under a root.
	pinsFolders bool
}

// A folder is one whose events are of interest.
type folder struct {
	name   string
	isRoot bool
	// entries is how many the folder has, or -1 if it has not been listed.
	entries int
}

// reports keeps a system reporting on the folders that matter most. The probe finds the changes in the rest.
type reports struct {
	system system
	terms
	project string
	// watched has the folders that the system has been given, as each was at that time.
	watched map[string]os.FileInfo
}

// follow brings the system up to date after a scan. It reports whether a folder is new to it, in which case something
// may have happened there since that scan listed it.
func (r *reports) follow(folders []folder, stamps map[string]stamp.Stamp) (grew bool) {
	if r.pinsFolders {
		folders = slices.DeleteFunc(folders, func(f folder) bool { return !f.isRoot && f.name != r.project })
	}
	if r.descriptors > 0 {
		folders = r.affordable(folders, stamps)
	}
	wanted := make(map[string]bool, len(folders))
	for _, f := range folders {
		wanted[f.name] = true
	}
	// Folders go before others come, so that the two never add up to more descriptors than there are.
	for name := range r.watched {
		if !wanted[name] {
			r.system.remove(name)
			delete(r.watched, name)
		}
	}
	for _, f := range folders {
		info, err := os.Stat(f.name)
		if err != nil {
			continue
		}
		before := r.watched[f.name]
		isNew := before == nil || !os.SameFile(before, info)
		// A folder that was deleted and made again may have its old inode.
		if isNew || before.ModTime() != info.ModTime() {
			r.system.add(f)
			r.watched[f.name] = info
		}
		grew = grew || isNew
	}
	return grew
}

// affordable returns the folders that the descriptors suffice for. Those with the latest edits come first, because that
// is where people are working.
func (r *reports) affordable(folders []folder, stamps map[string]stamp.Stamp) (chosen []folder) {
	edited := make(map[string]int64, len(folders))
	for name, file := range stamps {
		parent := filepath.Dir(name)
		edited[parent] = max(edited[parent], file.Changed)
	}
	slices.SortFunc(folders, func(a, b folder) int {
		return cmp.Or(cmp.Compare(edited[b.name], edited[a.name]), cmp.Compare(a.name, b.name))
	})
	left := r.descriptors
	for _, f := range folders {
		if f.entries < 0 {
			entries, _ := os.ReadDir(f.name) // The system cannot open what cannot be listed.
			f.entries = len(entries)
		}
		if cost := 1 + f.entries; cost <= left {
			left -= cost
			chosen = append(chosen, f)
		}
	}
	return chosen
}
