package disk

import "golang.org/x/sys/unix"

// StartSync asks the system to begin writing the file out, and does not wait. It promises nothing: only Sync does.
func (f File) StartSync() { _ = unix.SyncFileRange(int(f.OS.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) }
