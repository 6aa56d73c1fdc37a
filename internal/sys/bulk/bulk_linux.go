package bulk

import "golang.org/x/sys/unix"

// adviseHugePages relies on a large allocation starting at a page boundary. A refusal only costs the time saved.
func adviseHugePages(data []byte) { _ = unix.Madvise(data, unix.MADV_HUGEPAGE) }
