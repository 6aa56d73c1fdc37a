// Package executor is a remote executor for the tests: the Remote Execution API's Execution service, on loopback, over
// the store of a cacheserver.
//
// Each action runs in a new folder that has only its inputs, with only its own environment, and nothing but its
// declared outputs comes back. There is no further isolation, so it must run only the tests' own actions.
package executor

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"cloud.google.com/go/longrunning/autogen/longrunningpb"
	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/packcook/packcook/internal/testkit/cacheserver"
)

type service struct {
	repb.UnimplementedExecutionServer
	files files

	// Actions run one at a time. A program that is being written while another starts would be "text file busy".
	running sync.Mutex
}

// Start serves an executor and its cache, which work in dir. It returns the value for Bazel's --remote_executor.
func Start(dir string, store *cacheserver.Server) (url string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	store.Execution = &repb.ExecutionCapabilities{DigestFunction: repb.DigestFunction_SHA256, ExecEnabled: true}
	server := store.GRPC()
	repb.RegisterExecutionServer(server, &service{files: files{store: store, dir: dir}})
	go func() { _ = server.Serve(listener) }() // It ends with stop.
	return "grpc://" + listener.Addr().String(), server.Stop, nil
}

// Execute answers with one operation, which is already done.
func (s *service) Execute(request *repb.ExecuteRequest, stream repb.Execution_ExecuteServer) error {
	var action repb.Action
	if err := s.files.load(request.ActionDigest, &action); err != nil {
		return err
	}
	result, err := s.run(stream.Context(), &action)
	if err != nil {
		return err
	}
	if result.ExitCode == 0 && !action.DoNotCache {
		if err := s.files.store.AddResult(request.ActionDigest, result); err != nil {
			return err
		}
	}
	response, err := anypb.New(&repb.ExecuteResponse{Result: result})
	if err != nil {
		return err
	}
	return stream.Send(&longrunningpb.Operation{
		Name:   request.ActionDigest.Hash,
		Done:   true,
		Result: &longrunningpb.Operation_Response{Response: response},
	})
}

func (s *service) run(ctx context.Context, action *repb.Action) (*repb.ActionResult, error) {
	var command repb.Command
	if err := s.files.load(action.CommandDigest, &command); err != nil {
		return nil, err
	}
	s.running.Lock()
	defer s.running.Unlock()
	root, err := os.MkdirTemp(s.files.dir, "action")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(root)
	if err := s.files.layOut(root, action.InputRootDigest); err != nil {
		return nil, err
	}
	dir := filepath.Join(root, command.WorkingDirectory)
	for _, output := range command.OutputPaths {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, output)), 0o777); err != nil {
			return nil, err
		}
	}

	result, err := s.runCommand(ctx, dir, &command)
	if err != nil {
		return nil, err
	}
	for _, output := range command.OutputPaths {
		if err := s.files.collect(dir, output, result); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// runCommand returns a result that has the exit code and what was printed.
func (s *service) runCommand(ctx context.Context, dir string, command *repb.Command) (*repb.ActionResult, error) {
	var stdout, stderr bytes.Buffer
	process := exec.CommandContext(ctx, command.Arguments[0], command.Arguments[1:]...)
	process.Dir = dir
	process.Stdout = &stdout
	process.Stderr = &stderr
	process.Env = []string{} // With nil, it would have ours.
	for _, variable := range command.EnvironmentVariables {
		process.Env = append(process.Env, variable.Name+"="+variable.Value)
	}
	var failed *exec.ExitError
	if err := process.Run(); err != nil && !errors.As(err, &failed) {
		return nil, err
	}
	return &repb.ActionResult{
		ExitCode:     int32(process.ProcessState.ExitCode()),
		StdoutDigest: s.files.store.AddBlob(stdout.Bytes()),
		StderrDigest: s.files.store.AddBlob(stderr.Bytes()),
	}, nil
}
