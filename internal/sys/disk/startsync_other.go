//go:build !linux

package disk

// StartSync does nothing, since only Linux has a way to ask for it.
func (File) StartSync() {}
