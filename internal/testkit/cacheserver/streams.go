package cacheserver

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"google.golang.org/genproto/googleapis/bytestream"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const chunkBytes = 1 << 20

// These match a resource's name, and give its instance, hash and size.
var (
	readResource  = regexp.MustCompile(`^(?:(.+)/)?blobs/(\w+)/(\d+)$`)
	writeResource = regexp.MustCompile(`^(?:(.+)/)?uploads/[0-9a-f-]{36}/blobs/(\w+)/(\d+)$`)
)

// streams is the ByteStream service. It keeps nothing of an unfinished upload.
type streams struct{ store *Server }

func (s streams) parse(pattern *regexp.Regexp, resource string) (*repb.Digest, error) {
	parts := pattern.FindStringSubmatch(resource)
	if parts == nil || parts[1] != s.store.Instance {
		return nil, status.Errorf(codes.InvalidArgument, "there is no resource %q", resource)
	}
	size, _ := strconv.ParseInt(parts[3], 10, 64) // A size that overflows matches no blob.
	digest := &repb.Digest{Hash: parts[2], SizeBytes: size}
	return digest, checkDigest(digest)
}

func (s streams) Read(request *bytestream.ReadRequest, stream bytestream.ByteStream_ReadServer) error {
	digest, err := s.parse(readResource, request.ResourceName)
	if err != nil {
		return err
	}
	data, found := s.store.Blob(digest)
	if !found {
		return status.Error(codes.NotFound, "there is no such blob")
	}
	if request.ReadOffset < 0 || request.ReadOffset > int64(len(data)) {
		return status.Error(codes.OutOfRange, "the offset is outside the blob")
	}
	for chunk := range slices.Chunk(data[request.ReadOffset:], chunkBytes) {
		if err := stream.Send(&bytestream.ReadResponse{Data: chunk}); err != nil {
			return err
		}
	}
	return nil
}

func (s streams) Write(stream bytestream.ByteStream_WriteServer) error {
	var digest *repb.Digest
	var data []byte
	for finished := false; !finished; {
		request, err := stream.Recv()
		if err == nil && digest == nil {
			digest, err = s.parse(writeResource, request.ResourceName)
		}
		if err != nil {
			return err
		}
		if request.WriteOffset != int64(len(data)) {
			return status.Error(codes.InvalidArgument, "the offset is not the number of bytes so far")
		}
		data = append(data, request.Data...)
		finished = request.FinishWrite
	}
	if err := s.store.receiveBlob(digest, data); err != nil {
		return err
	}
	return stream.SendAndClose(&bytestream.WriteResponse{CommittedSize: digest.SizeBytes})
}

func (s streams) QueryWriteStatus(
	_ context.Context, request *bytestream.QueryWriteStatusRequest,
) (*bytestream.QueryWriteStatusResponse, error) {
	digest, err := s.parse(writeResource, request.ResourceName)
	if err != nil {
		return nil, err
	}
	data, found := s.store.Blob(digest)
	return &bytestream.QueryWriteStatusResponse{CommittedSize: int64(len(data)), Complete: found}, nil
}
