package disk

import "os"

// OpenToRead opens a file so that another program can still rename or delete it, as an editor does to save it.
// os.Open would forbid that on Windows. It does not wait for the writer of a named pipe.
//
// Close the file soon. While it is open, Windows still refuses the simplest way of renaming another file over it.
func OpenToRead(name string) (*os.File, error) { return openToRead(name) }

// ReadFile is os.ReadFile, but leaves the file to other programs as OpenToRead does.
func ReadFile(name string) ([]byte, error) { return readFile(name) }
