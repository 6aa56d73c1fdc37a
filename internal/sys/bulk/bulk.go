// Package bulk allocates buffers that are about to be filled whole.
package bulk

// largeBytes is where huge pages start to pay. A virtual machine gives free ones back to its host, so the first few are slow to touch.
const largeBytes = 64 << 20

// Bytes is make([]byte, size). For a large buffer it asks for huge pages, since
// faulting in small ones can cost more than filling them.
func Bytes(size int) []byte {
	data := make([]byte, size)
	if size >= largeBytes {
		adviseHugePages(data)
	}
	return data
}
