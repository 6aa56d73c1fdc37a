package worker

import (
	"context"
	"fmt"
	"io"

	"github.com/packcook/packcook/cook/config"
)

// A task is one of Bazel's actions while it runs.
type task struct {
	worker *worker
	disk   *disk
	// log is shown to the user, also when the action succeeds.
	log io.Writer

	args *arguments
	// config is the project's settings, with the rule's attributes laid over them.
	config config.Config
}

// sources gives, for each path in the project, the function that reads that file.
type sources = map[string]func() ([]byte, error)

func (t *task) run(ctx context.Context, args []string) error {
	var err error
	t.args, err = parseArguments(args, t.log)
	if err != nil {
		return err
	}
	t.config, err = t.readConfig()
	if err != nil {
		return err
	}
	switch t.args.step {
	case "settings":
		return t.settings()
	case "inventory":
		return t.inventory(ctx)
	case "cook":
		return t.cook(ctx)
	case "finalize":
		return t.finalize(ctx)
	case "assemble":
		return t.assemble(ctx)
	case "receipts":
		return t.receipts(ctx)
	case "archive":
		return t.export(ctx, t.archive)
	case "report":
		return t.export(ctx, t.report)
	}
	return fmt.Errorf("there is no step %q; %s", t.args.step, sameRelease)
}

// inputs returns the source files that the arguments name.
func (t *task) inputs() sources {
	files := make(sources, len(t.args.files))
	for i, file := range t.args.files {
		files[t.args.paths[i]] = func() ([]byte, error) { return t.disk.read(file) }
	}
	return files
}

// inFile names the file in an error that fails an action.
func inFile(name string, err error) error { return fmt.Errorf("%s: %w", name, err) }
