package cacheserver

import (
	"cmp"
	"io"
	"net/http"
	"path"
	"strconv"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

var httpStatuses = map[codes.Code]int{
	codes.OK:                 http.StatusOK,
	codes.InvalidArgument:    http.StatusBadRequest,
	codes.FailedPrecondition: http.StatusBadRequest,
	codes.Unauthenticated:    http.StatusUnauthorized,
	codes.PermissionDenied:   http.StatusForbidden,
	codes.NotFound:           http.StatusNotFound,
	codes.ResourceExhausted:  http.StatusTooManyRequests,
	codes.Unavailable:        http.StatusServiceUnavailable,
}

// ServeHTTP answers GET, HEAD and PUT below ac/ and cas/.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	sent, err := io.ReadAll(r.Body)
	if err == nil {
		err = s.admit(r.Context(), Request{Writes: r.Method == http.MethodPut, Header: r.Header.Values})
	}
	var answer []byte
	if err == nil {
		answer, err = s.answer(r, sent)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
	w.WriteHeader(cmp.Or(httpStatuses[status.Code(err)], http.StatusInternalServerError))
	_, _ = w.Write(answer) // The client may have gone.
}

func (s *Server) answer(r *http.Request, sent []byte) ([]byte, error) {
	digest := &repb.Digest{Hash: path.Base(r.URL.Path), SizeBytes: int64(len(sent))}
	isBlob := r.URL.Path == path.Join("/", s.Instance, "cas", digest.Hash)
	isResult := r.URL.Path == path.Join("/", s.Instance, "ac", digest.Hash)
	switch {
	case !isBlob && !isResult || !hashPattern.MatchString(digest.Hash):
		return nil, status.Error(codes.InvalidArgument, "there is no such path")
	case r.Method == http.MethodPut && s.ReadOnly:
		return nil, status.Error(codes.PermissionDenied, "the cache is read-only")
	case r.Method == http.MethodPut && isBlob:
		return nil, s.receiveBlob(digest, sent)
	case r.Method == http.MethodPut:
		result := new(repb.ActionResult)
		if err := proto.Unmarshal(sent, result); err != nil {
			return nil, status.Error(codes.InvalidArgument, "this is no result")
		}
		return nil, s.AddResult(digest, result)
	case isBlob:
		if data, found := s.Blob(digest); found {
			return data, nil
		}
	default:
		if result := s.Result(digest); result != nil {
			return proto.Marshal(result)
		}
	}
	return nil, status.Error(codes.NotFound, "there is no such entry")
}
