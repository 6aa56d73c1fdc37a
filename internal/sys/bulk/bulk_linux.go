package bulk

import "golang.org/x/sys/unix"

// A large allocation starts on a page boundary. The advice is only that, so a refusal changes nothing.
func adviseHugePages(data []byte) { _ = unix.Madvise(data, unix.MADV_HUGEPAGE) }
