// Package bulk allocates buffers that are about to be filled whole.
package bulk

// hugePage is the size of one on most systems.
const hugePage = 2 << 20

// Bytes is make([]byte, size). For a large buffer it asks for huge pages, since
// faulting in small ones can cost more than filling them.
func Bytes(size int) []byte {
	data := make([]byte, size)
	if size >= 2*hugePage {
		adviseHugePages(data)
	}
	return data
}
