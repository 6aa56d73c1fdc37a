// Copier is the yardstick of the Bazel cases: a multiplex worker that only copies its input to its output.
package main

import (
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/packcook/packcook/internal/driver/worker/persistent"
)

func main() {
	err := persistent.Serve(os.Stdin, os.Stdout, func(request *persistent.Request, _ io.Writer) error {
		data, err := os.ReadFile(filepath.Join(request.SandboxDir, request.Arguments[0]))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(request.SandboxDir, request.Arguments[1]), data, 0o666)
	})
	if err != nil {
		log.Fatal(err)
	}
}
