// Package bulk allocates large buffers that are about to be filled whole, such as for a file or a decoded image.
//
// Faulting in a large buffer one small page at a time can cost more than filling it, so where the system has huge
// pages, the package asks for those.
package bulk

// largeBytes is the size from which huge pages pay. It is high because a virtual machine gives its free huge pages
// back to its host, which makes the first few slow to touch.
const largeBytes = 64 << 20

// Bytes returns the same as make([]byte, size).
func Bytes(size int) []byte {
	data := make([]byte, size)
	if size >= largeBytes {
		adviseHugePages(data)
	}
	return data
}
