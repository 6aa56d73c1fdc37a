// Package bulk allocates large buffers that are about to be filled whole, such as for a file or a decoded image.
//
// Faulting in a large buffer one small page at a time can cost more than filling it, so where the system has huge
// pages, the package asks for those.
package bulk

// largeBytes is the least size that holds a whole huge page of 2 MiB, wherever the buffer starts.
const largeBytes = 4 << 20

// Bytes returns the same as make([]byte, size).
func Bytes(size int) []byte {
	data := make([]byte, size)
	if size >= largeBytes {
		adviseHugePages(data)
	}
	return data
}
