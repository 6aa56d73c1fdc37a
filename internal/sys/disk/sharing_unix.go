//go:build unix

package disk

import (
	"os"
	"syscall"
)

// Here a file that is open hinders nobody, so there is nothing to share or to wait for.

func openToRead(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func readFile(name string) ([]byte, error) { return os.ReadFile(name) }

func openFile(name string, flags int) (*os.File, error) { return os.OpenFile(name, flags, 0o666) }

func rename(name, to string) error { return os.Rename(name, to) }

func remove(name string) error { return os.Remove(name) }

func removeIn(root *os.Root, name string) error { return root.Remove(name) }
