package cacheserver

import (
	"context"
	"path"
	"strings"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"github.com/bazelbuild/remote-apis/build/bazel/semver"
	"google.golang.org/genproto/googleapis/bytestream"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// GRPC returns a gRPC server with the cache's services. The caller may add others, and then serves it.
func (s *Server) GRPC(options ...grpc.ServerOption) *grpc.Server {
	unary := func(ctx context.Context, request any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		if err := s.admitCall(ctx, info.FullMethod); err != nil {
			return nil, err
		}
		if named, ok := request.(interface{ GetInstanceName() string }); ok && named.GetInstanceName() != s.Instance {
			return nil, status.Errorf(codes.InvalidArgument, "there is no instance %q", named.GetInstanceName())
		}
		return next(ctx, request)
	}
	streaming := func(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, next grpc.StreamHandler) error {
		if err := s.admitCall(stream.Context(), info.FullMethod); err != nil {
			return err
		}
		return next(service, stream)
	}
	server := grpc.NewServer(append(options, grpc.UnaryInterceptor(unary), grpc.StreamInterceptor(streaming))...)
	repb.RegisterCapabilitiesServer(server, services{store: s})
	repb.RegisterActionCacheServer(server, services{store: s})
	repb.RegisterContentAddressableStorageServer(server, services{store: s})
	bytestream.RegisterByteStreamServer(server, streams{store: s})
	return server
}

func (s *Server) admitCall(ctx context.Context, fullMethod string) error {
	headers, _ := metadata.FromIncomingContext(ctx)
	method := path.Base(fullMethod)
	return s.admit(ctx, Request{Writes: method == "Write" || strings.Contains(method, "Update"), Header: headers.Get})
}

// services are Capabilities, ActionCache and ContentAddressableStorage.
type services struct {
	repb.UnimplementedCapabilitiesServer
	repb.UnimplementedActionCacheServer
	repb.UnimplementedContentAddressableStorageServer
	store *Server
}

func (s services) GetCapabilities(context.Context, *repb.GetCapabilitiesRequest) (*repb.ServerCapabilities, error) {
	return &repb.ServerCapabilities{
		CacheCapabilities: &repb.CacheCapabilities{
			DigestFunctions:               []repb.DigestFunction_Value{repb.DigestFunction_SHA256},
			ActionCacheUpdateCapabilities: &repb.ActionCacheUpdateCapabilities{UpdateEnabled: !s.store.ReadOnly},
			MaxBatchTotalSizeBytes:        s.store.MaxBatchBytes,
			MaxCasBlobSizeBytes:           s.store.MaxBlobBytes,
			SymlinkAbsolutePathStrategy:   repb.SymlinkAbsolutePathStrategy_ALLOWED,
		},
		ExecutionCapabilities: s.store.Execution,
		LowApiVersion:         &semver.SemVer{Major: 2},
		HighApiVersion:        &semver.SemVer{Major: 2, Minor: 3},
	}, nil
}

func (s services) GetActionResult(_ context.Context, request *repb.GetActionResultRequest) (*repb.ActionResult, error) {
	if err := checkDigest(request.ActionDigest); err != nil {
		return nil, err
	}
	result := s.store.Result(request.ActionDigest)
	if result == nil {
		return nil, status.Error(codes.NotFound, "there is no such result")
	}
	return result, nil
}

func (s services) UpdateActionResult(
	_ context.Context, request *repb.UpdateActionResultRequest,
) (*repb.ActionResult, error) {
	if s.store.ReadOnly {
		return nil, status.Error(codes.PermissionDenied, "the cache is read-only")
	}
	if err := s.requireAction(request.ActionDigest); err != nil {
		return nil, err
	}
	return request.ActionResult, s.store.AddResult(request.ActionDigest, request.ActionResult)
}

// requireAction returns an error unless an action and its command have been uploaded, as the protocol demands.
func (s services) requireAction(digest *repb.Digest) error {
	if err := s.store.require(digest); err != nil {
		return err
	}
	encoded, _ := s.store.Blob(digest)
	var action repb.Action
	if err := proto.Unmarshal(encoded, &action); err != nil {
		return status.Error(codes.InvalidArgument, "the blob is no action")
	}
	return s.store.require(action.CommandDigest)
}

func (s services) FindMissingBlobs(
	_ context.Context, request *repb.FindMissingBlobsRequest,
) (*repb.FindMissingBlobsResponse, error) {
	response := new(repb.FindMissingBlobsResponse)
	for _, digest := range request.BlobDigests {
		if err := checkDigest(digest); err != nil {
			return nil, err
		}
		if _, found := s.store.Blob(digest); !found {
			response.MissingBlobDigests = append(response.MissingBlobDigests, digest)
		}
	}
	return response, nil
}

func (s services) checkBatch(bytes int64) error {
	if limit := s.store.MaxBatchBytes; limit > 0 && bytes > limit {
		return status.Errorf(codes.InvalidArgument, "the batch has more than %d bytes", limit)
	}
	return nil
}

func (s services) BatchUpdateBlobs(
	_ context.Context, request *repb.BatchUpdateBlobsRequest,
) (*repb.BatchUpdateBlobsResponse, error) {
	var bytes int64
	for _, blob := range request.Requests {
		bytes += int64(len(blob.Data))
	}
	if err := s.checkBatch(bytes); err != nil {
		return nil, err
	}
	response := new(repb.BatchUpdateBlobsResponse)
	for _, blob := range request.Requests {
		outcome := status.Convert(s.store.receiveBlob(blob.Digest, blob.Data))
		answer := &repb.BatchUpdateBlobsResponse_Response{Digest: blob.Digest, Status: outcome.Proto()}
		response.Responses = append(response.Responses, answer)
	}
	return response, nil
}

func (s services) BatchReadBlobs(
	_ context.Context, request *repb.BatchReadBlobsRequest,
) (*repb.BatchReadBlobsResponse, error) {
	var bytes int64
	response := new(repb.BatchReadBlobsResponse)
	for _, digest := range request.Digests {
		bytes += digest.SizeBytes
		data, found := s.store.Blob(digest)
		answer := &repb.BatchReadBlobsResponse_Response{Digest: digest, Data: data}
		if !found {
			answer.Status = status.New(codes.NotFound, "there is no such blob").Proto()
		}
		response.Responses = append(response.Responses, answer)
	}
	return response, s.checkBatch(bytes)
}
