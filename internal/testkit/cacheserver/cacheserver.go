// Package cacheserver is a remote cache in memory, for the tests and the bench. It speaks the Remote Execution API's
// cache services over gRPC, and Bazel's HTTP cache protocol, from one store.
//
// It is as strict as the strictest real servers. A blob must have its digest as its name, and be within the limits that
// the server announces. A result must name only blobs that are there, and over gRPC its action must be there too.
package cacheserver

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path"
	"regexp"
	"sync"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// A Server is safe for concurrent use. Set its fields before it serves.
type Server struct {
	// Instance is the only instance name, or path, that it answers for.
	Instance string
	// MaxBatchBytes bounds the blobs of one batch, and MaxBlobBytes each blob. Zero is no limit.
	MaxBatchBytes, MaxBlobBytes int64
	// ReadOnly makes it refuse results.
	ReadOnly bool
	// Execution is announced with its capabilities, for a test that adds an executor.
	Execution *repb.ExecutionCapabilities

	mu        sync.Mutex
	blobs     map[string][]byte
	results   map[string]*repb.ActionResult
	received  map[string]int
	requests  int
	intercept func(context.Context, Request) error
}

// A Request is one call, as an interceptor sees it.
type Request struct {
	// Writes says that it stores a blob or a result.
	Writes bool
	// Header returns the values of one of its headers.
	Header func(name string) []string
}

// New returns an empty server.
func New() *Server {
	return &Server{blobs: map[string][]byte{}, results: map[string]*repb.ActionResult{}, received: map[string]int{}}
}

// Intercept has a function called before each request. It may wait, or return a gRPC status as the answer. Over HTTP
// that becomes the matching status.
func (s *Server) Intercept(intercept func(context.Context, Request) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

func (s *Server) admit(ctx context.Context, request Request) error {
	s.mu.Lock()
	s.requests++
	intercept := s.intercept
	s.mu.Unlock()
	if intercept == nil {
		return nil
	}
	return intercept(ctx, request)
}

// Requests counts the requests so far.
func (s *Server) Requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// Received tells how often each blob has been uploaded, by its hash.
func (s *Server) Received() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.received)
}

// Tamper lets a function change or delete what is stored. Both maps go by hash.
func (s *Server) Tamper(change func(blobs map[string][]byte, results map[string]*repb.ActionResult)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s.blobs, s.results)
}

// DigestOf returns the name of a blob.
func DigestOf(data []byte) *repb.Digest {
	hash := sha256.Sum256(data)
	return &repb.Digest{Hash: hex.EncodeToString(hash[:]), SizeBytes: int64(len(data))}
}

var emptyHash = DigestOf(nil).Hash

// Blob returns a stored blob. The empty one is always there.
func (s *Server) Blob(digest *repb.Digest) (data []byte, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	data, found = s.blobs[digest.GetHash()]
	return data, found || digest.GetHash() == emptyHash
}

// AddBlob stores a blob, and returns its name.
func (s *Server) AddBlob(data []byte) *repb.Digest {
	digest := DigestOf(data)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blobs[digest.Hash] = data
	s.received[digest.Hash]++
	return digest
}

// receiveBlob stores a blob that a client has sent under a name.
func (s *Server) receiveBlob(claimed *repb.Digest, data []byte) error {
	if s.MaxBlobBytes > 0 && int64(len(data)) > s.MaxBlobBytes {
		return status.Errorf(codes.InvalidArgument, "the blob has more than %d bytes", s.MaxBlobBytes)
	}
	if !proto.Equal(DigestOf(data), claimed) {
		return status.Error(codes.InvalidArgument, "the blob does not match its digest")
	}
	s.AddBlob(data)
	return nil
}

// Result returns a stored result, or nil.
func (s *Server) Result(action *repb.Digest) *repb.ActionResult {
	s.mu.Lock()
	defer s.mu.Unlock()
	return proto.CloneOf(s.results[action.GetHash()])
}

// AddResult checks and stores the result of an action. Its error is a gRPC status.
func (s *Server) AddResult(action *repb.Digest, result *repb.ActionResult) error {
	for _, file := range result.GetOutputFiles() {
		if path.IsAbs(file.Path) || path.Clean(file.Path) != file.Path {
			return status.Errorf(codes.InvalidArgument, "%q is not the path of an output", file.Path)
		}
		if err := s.require(file.Digest); err != nil {
			return err
		}
	}
	for _, folder := range result.GetOutputDirectories() {
		if err := s.require(folder.TreeDigest); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.results[action.GetHash()] = result
	return nil
}

// require returns an error unless a blob is there, with the right size.
func (s *Server) require(digest *repb.Digest) error {
	if err := checkDigest(digest); err != nil {
		return err
	}
	if data, found := s.Blob(digest); !found || int64(len(data)) != digest.SizeBytes {
		return status.Errorf(codes.FailedPrecondition, "the blob %s is missing", digest.Hash)
	}
	return nil
}

var hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

func checkDigest(digest *repb.Digest) error {
	sized := digest.GetSizeBytes() > 0 || digest.GetSizeBytes() == 0 && digest.GetHash() == emptyHash
	if !sized || !hashPattern.MatchString(digest.GetHash()) {
		return status.Errorf(codes.InvalidArgument, "%v is not a SHA-256 digest", digest)
	}
	return nil
}
