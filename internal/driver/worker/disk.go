package worker

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/packcook/packcook/pack"
)

// outputFolder starts the name of every file that another action has made.
const outputFolder = "bazel-out/"

// A disk reads one action's inputs and writes its outputs, by Bazel's names for them. It is safe for concurrent use.
type disk struct {
	// sandbox is what the names are relative to. A worker serves many actions at once, so it never changes directory.
	sandbox string
	// digests has each input under its unconfigured name. It is nil outside a worker, where Bazel does not list them.
	digests map[string]string

	used    sync.Map // the files that have been read
	failure atomic.Pointer[error]
}

// unconfigured drops the configuration from the name of a generated file. With path mapping, Bazel spells that part
// one way in the arguments and another in the list of inputs.
func unconfigured(file string) string {
	rest, isGenerated := strings.CutPrefix(file, outputFolder)
	if !isGenerated {
		return file
	}
	_, rest, _ = strings.Cut(rest, "/")
	return outputFolder + rest
}

// locate returns the name under which this process can open a file.
func (d *disk) locate(file string) string { return filepath.Join(d.sandbox, file) }

// digest returns Bazel's digest of an input, or "" if it gave none.
func (d *disk) digest(file string) string { return d.digests[unconfigured(file)] }

// read refuses a file that Bazel does not know as an input. Workers run with no sandbox by default, so nothing else
// would.
func (d *disk) read(file string) (data []byte, err error) {
	d.used.Store(file, true)
	_, isInput := d.digests[unconfigured(file)]
	if isInput || d.digests == nil {
		data, err = os.ReadFile(d.locate(file))
	} else {
		err = fmt.Errorf("%s is not a declared input of this action", file)
	}
	if err != nil {
		d.failure.Store(&err)
	}
	return data, err
}

func (d *disk) wasRead(file string) bool {
	_, used := d.used.Load(file)
	return used
}

// readFailure returns the error of a read that has failed, or nil. The engine takes such an error for a fault of the
// content, which Bazel would cache. It is none, so it must fail the action.
func (d *disk) readFailure() error {
	if failure := d.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (d *disk) write(file string, data []byte) error {
	return os.WriteFile(d.locate(file), data, 0o666)
}

func (d *disk) stream(file string, write func(io.Writer) error) error {
	out, err := os.Create(d.locate(file))
	if err != nil {
		return err
	}
	err = write(out)
	return errors.Join(err, out.Close())
}

// writeTree fills a tree artifact, which must exist even when it is empty.
func (d *disk) writeTree(tree string, files []pack.File) error {
	if err := os.MkdirAll(d.locate(tree), 0o777); err != nil {
		return err
	}
	for _, file := range files {
		if err := d.write(path.Join(tree, file.Name), file.Data); err != nil {
			return err
		}
	}
	return nil
}
