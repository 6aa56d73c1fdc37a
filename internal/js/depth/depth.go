// Package depth finds code that is nested too deeply for esbuild.
//
// esbuild recurses once for each level of nesting and has no limit, and a Go process cannot recover from a stack
// overflow. Nesting needs no brackets: a row of `!`, of `else if` or of method calls will do, and only a parser can
// tell those from flat code. So a file that is long enough to be dangerous is first parsed in a child process, which
// has a far smaller stack than this one. The child is this same program, which the package's init takes over.
package depth

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/packcook/packcook/pack"
)

const (
	// StackMiB bounds the stack of the trial. It is enough for some thousands of levels.
	StackMiB = 64
	// safeTokens is how many tokens a file may have without a trial. Each level takes at least one token, and at most
	// about 8 KiB of stack.
	safeTokens = 8192

	// loaderVariable is set only in the child's environment, to the number of an api.Loader.
	loaderVariable = "PACKCOOK_DEPTH_TRIAL"
	// fatalStatus is the exit status of a Go program that its runtime has ended.
	fatalStatus = 2
)

func init() {
	loader, err := strconv.Atoi(os.Getenv(loaderVariable))
	if err != nil {
		return
	}
	debug.SetMaxStack(StackMiB << 20)
	code, _ := io.ReadAll(os.Stdin) // If the parent is gone, so is the need for an answer.
	// These are the options of a bundle that add passes over the syntax tree. Errors are for the bundler to report.
	api.Transform(string(code), api.TransformOptions{
		Loader:      api.Loader(loader),
		Target:      api.ES2022,
		Format:      api.FormatESModule,
		TreeShaking: api.TreeShakingTrue,
		Sourcemap:   api.SourceMapExternal,
		Supported:   map[string]bool{"exponent-operator": false},
	})
	os.Exit(0)
}

type trial struct {
	code   pack.Digest
	loader api.Loader
}

// verdicts has the result of each trial, because many scripts import the same large files.
var verdicts sync.Map

// Excessive reports whether esbuild would need more than StackMiB of stack for some code. Where the system lets no
// process start, it reports false, since nearly all code is harmless. If ctx has ended, the answer means nothing.
func Excessive(ctx context.Context, code string, loader api.Loader) bool {
	// esbuild also parses an inline source map, whose own nesting hides in one long token.
	if !hasManyTokens(code) && !strings.Contains(code, "sourceMappingURL=data:") {
		return false
	}
	key := trial{code: pack.DigestOf([]byte(code)), loader: loader}
	if verdict, known := verdicts.Load(key); known {
		return verdict.(bool)
	}
	err := parseInChild(ctx, code, loader)
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	excessive := hasExited && exit.ExitCode() == fatalStatus
	if err == nil || excessive {
		verdicts.Store(key, excessive)
	}
	return excessive
}

// hasManyTokens overestimates, because it also counts the words of strings and comments.
func hasManyTokens(code string) bool {
	tokens := 0
	inWord := false
	for i := 0; i < len(code) && tokens <= safeTokens; i++ {
		c := code[i]
		isWord := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if c > ' ' && (!isWord || !inWord) {
			tokens++
		}
		inWord = isWord
	}
	return tokens > safeTokens
}

func parseInChild(ctx context.Context, code string, loader api.Loader) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.CommandContext(ctx, program)
	child.Env = append(os.Environ(), loaderVariable+"="+strconv.Itoa(int(loader)), "GOTRACEBACK=none")
	child.Stdin = strings.NewReader(code)
	return child.Run()
}
