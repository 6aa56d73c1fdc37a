package source

// KnownSize returns the size of a file if the stat index vouches for it. It has none for a text, whose size on a disk
// depends on its line ends.
func (t *Tree) KnownSize(path string) (int64, bool) {
	onDisk, ok := t.files.(*disk)
	if !ok || isText(path) {
		return 0, false
	}
	if _, known := onDisk.known(path); !known {
		return 0, false
	}
	index := onDisk.index
	return index.earlier[index.positions[path]].stamp.Size, true
}
