package sidecar

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path"
	"slices"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/pack"
)

// refuseOccupied stops each new or moving sidecar whose name, in any letter case, is that of one which stays.
// On a disk that ignores case it would replace that one, and on any other the two could not be checked out everywhere.
func (r *run) refuseOccupied() {
	leaves := map[string]bool{}
	for _, it := range r.items {
		if it.isMoving() {
			leaves[it.existing.path] = true
		}
	}
	isRead := map[string]*file{}
	for _, f := range r.files {
		isRead[f.path] = f
	}
	r.items = slices.DeleteFunc(r.items, func(it *item) bool {
		occupant := r.sidecarAt[fold(it.sidecar)]
		if occupant == "" || leaves[occupant] || it.existing != nil && !it.isMoving() {
			return false
		}
		// The scan has reported a broken sidecar of the same name, and one of the shader plugin is no fault.
		if isRead[occupant] != nil || occupant != it.sidecar {
			r.report(occupied(it, occupant, isRead[occupant], r.isNamed(it.source) || it.isMoving()))
		}
		return true
	})
}

// occupied reports a sidecar that is in the way of an item's. parsed is nil if it is broken.
// needed says that the source cannot do without: the user named it, or its GUIDs wait for it.
func occupied(it *item, occupant string, parsed *file, needed bool) *pack.Diagnostic {
	name := path.Base(it.source)
	fault := pack.Fault(diag.SidecarUnclear, "source", name, "another", "repair it, or move it out of the way").
		At(occupant, pack.Position{})
	if parsed == nil || parsed.lost != nil {
		return fault.Saying("%s gets no sidecar, because this one has its name", name)
	}
	fault.Actual = parsed.source
	fault.Hint = `rename this sidecar after its own source, or correct its "source"`
	fault = fault.Saying("this sidecar is named after %s, but describes %s, so %[1]s gets none", name, parsed.source)
	if needed {
		return fault
	}
	return fault.AsWarning() // it may well be meant, as for a PNG beside the WebP that has replaced it
}

func (it *item) isMoving() bool { return it.existing != nil && it.existing.path != it.sidecar }

// check reports each sidecar that a write would have to create or to change.
func (r *run) check() {
	const expected, hint = "a sidecar that fits its source", "run packcook import"
	for _, it := range r.items {
		name := path.Base(it.sidecar)
		switch {
		case it.fits:
			it.change.Status = Unchanged
		case it.existing == nil:
			fault := pack.Fault(diag.SidecarOutdated, name, expected, "none", hint)
			r.report(fault.Saying("this source has no sidecar").At(it.source, pack.Position{}))
		default:
			fault := pack.Fault(diag.SidecarOutdated, name, expected, "an outdated one", hint)
			r.report(fault.Saying("its sidecar %s is outdated", it.existing.path).At(it.source, pack.Position{}))
		}
	}
}

// write makes the planned changes. An item that fails is dropped, so those that are left are as they say.
func (r *run) write() {
	r.moveSidecars()
	for _, it := range r.items {
		if it.text == nil || it.diagnostics.Blocked() {
			continue
		}
		if err := r.save(it); err != nil {
			it.report(it.sidecar, it.unwritten(err))
			continue
		}
		r.report(it.dropped...)
	}
	r.dropFailed()
}

// moveSidecars renames each sidecar before its text is changed. So one copy of its GUIDs exists at every moment, and
// if the process ends in between, the next import finds a sidecar beside its source and finishes the work.
func (r *run) moveSidecars() {
	// waiting has the items whose sidecars have yet to leave, by where those are.
	waiting := map[string]*item{}
	for _, it := range r.items {
		if it.isMoving() {
			waiting[fold(it.existing.path)] = it
		}
	}
	for _, it := range r.items {
		if it.isMoving() && waiting[fold(it.existing.path)] == it {
			r.move(it, waiting)
		}
	}
}

// move first moves on the sidecar that is in the way, if any. In a swap, and in a change of letter case, the name
// that is needed for that is this sidecar's own, so it steps aside for the while.
func (r *run) move(it *item, waiting map[string]*item) {
	from := it.existing.path
	next := waiting[fold(it.sidecar)]
	delete(waiting, fold(from))
	if aside := stemOf(from) + asideSuffix; next != nil && from != aside {
		if err := r.rename(from, aside); err != nil {
			it.report(from, it.unmoved(err))
			return
		}
		from = aside
	}
	if next != nil && next != it {
		r.move(next, waiting)
	}
	if err := r.rename(from, it.sidecar); err != nil {
		if r.rename(from, it.existing.path) == nil {
			from = it.existing.path
		}
		it.report(from, it.unmoved(err))
	}
}

var errInTheWay = errors.New("another file has that name")

// refuseExisting asks the disk itself, which knows best what it takes for one name.
func refuseExisting(name string) error {
	if _, err := os.Lstat(name); err == nil {
		return errInTheWay
	}
	return nil
}

// rename never replaces a file.
func (r *run) rename(from, to string) error {
	if err := refuseExisting(r.project.Name(to)); err != nil {
		return err
	}
	return disk.Rename(r.project.Name(from), r.project.Name(to))
}

// save writes a sidecar with the line ends of the one that it replaces.
func (r *run) save(it *item) error {
	name := r.project.Name(it.sidecar)
	if it.existing == nil {
		if err := refuseExisting(name); err != nil {
			return err
		}
		return disk.SaveBytes(name, it.text)
	}
	if bytes.Equal(it.text, it.existing.text) {
		return nil // it only had to move
	}
	text := it.text
	if old, err := disk.ReadFile(name); err == nil && bytes.ContainsRune(old, '\r') {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return disk.SaveBytes(name, text)
}

const writeHint = "free some space or correct the permissions, and import again; no GUID is lost"

func (it *item) unwritten(err error) *pack.Diagnostic {
	fault := pack.Fault(diag.SidecarWrite, "the sidecar", "a writable file", err.Error(), writeHint)
	if it.isMoving() {
		return fault.Saying("the sidecar was moved here from %s, but could not be updated: %v", it.existing.path, cause(err))
	}
	return fault.Saying("the sidecar could not be written: %v", cause(err))
}

func (it *item) unmoved(err error) *pack.Diagnostic {
	return pack.Fault(diag.SidecarWrite, "the sidecar", "to be moved to "+it.sidecar, err.Error(), writeHint).
		Saying("the sidecar could not be moved to %s: %v", it.sidecar, cause(err))
}

// cause leaves out the operation and the temporary name that an error of the disk begins with.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
