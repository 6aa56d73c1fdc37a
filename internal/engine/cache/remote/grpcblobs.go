package remote

// This file moves blobs over gRPC: small ones in batches, and each large one as a stream.

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strconv"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"github.com/google/uuid"
	"google.golang.org/genproto/googleapis/bytestream"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/packcook/packcook/internal/sys/bulk"
)

const (
	// maxBatchBytes bounds a batch, if the server asks for no less. gRPC's usual limit for a message is 4 MiB.
	maxBatchBytes = 1 << 20
	// namingBytes is more than a batch spends on one blob besides its data.
	namingBytes = 128
	chunkBytes  = 256 << 10
)

func batchLimit(server *repb.CacheCapabilities) int64 {
	return min(cmp.Or(max(0, server.MaxBatchTotalSizeBytes), maxBatchBytes), maxBatchBytes)
}

// A load is the blobs of one request: a batch, or one blob that is too large for any.
type load struct {
	blobs    []*blob
	bytes    int64
	streamed bool
}

func loadsOf(blobs []*blob, limit int64) (loads []*load) {
	var batch *load
	for _, b := range blobs {
		bytes := b.size + namingBytes
		if bytes > limit {
			loads = append(loads, &load{blobs: []*blob{b}, streamed: true})
			continue
		}
		if batch == nil || batch.bytes+bytes > limit {
			batch = new(load)
			loads = append(loads, batch)
		}
		batch.blobs = append(batch.blobs, b)
		batch.bytes += bytes
	}
	return loads
}

func failAll(blobs []*blob, err error) {
	for _, b := range blobs {
		b.err = err
	}
}

func (p *grpcProtocol) missing(ctx context.Context, blobs []digest) (missing []digest, err error) {
	for part := range slices.Chunk(blobs, maxBatchBytes/namingBytes) {
		request := &repb.FindMissingBlobsRequest{InstanceName: p.instance}
		for _, one := range part {
			request.BlobDigests = append(request.BlobDigests, one.message())
		}
		err := p.do(ctx, call{what: "a look-up of blobs", try: func(ctx context.Context) error {
			response, err := p.blobs.FindMissingBlobs(ctx, request)
			for _, one := range response.GetMissingBlobDigests() {
				missing = append(missing, digestIn(one))
			}
			return err
		}})
		if err != nil {
			return nil, err
		}
	}
	return missing, nil
}

func (p *grpcProtocol) read(ctx context.Context, blobs []*blob) {
	server, err := p.capabilities(ctx)
	if err != nil {
		failAll(blobs, err)
		return
	}
	eachAtOnce(loadsOf(blobs, batchLimit(server)), func(l *load) {
		if l.streamed {
			l.blobs[0].err = p.readStream(ctx, l.blobs[0])
			return
		}
		p.doBatch(ctx, call{what: "a download"}, l.blobs, p.readBatch)
	})
}

func (p *grpcProtocol) write(ctx context.Context, blobs []*blob) {
	server, err := p.capabilities(ctx)
	if updates := server.GetActionCacheUpdateCapabilities(); updates != nil && !updates.UpdateEnabled {
		p.known.Store(nil) // It is asked again, in case that changes.
		err = fail(ErrDenied, "it takes no uploads with these credentials")
	}
	if err != nil {
		failAll(blobs, err)
		return
	}
	var allowed []*blob
	for _, b := range blobs {
		if limit := server.MaxCasBlobSizeBytes; limit > 0 && b.size > limit {
			b.err = fail(ErrRefused, "it takes no blob of more than %d bytes", limit)
		} else {
			allowed = append(allowed, b)
		}
	}
	eachAtOnce(loadsOf(allowed, batchLimit(server)), func(l *load) {
		if l.streamed {
			l.blobs[0].err = p.writeStream(ctx, l.blobs[0])
			return
		}
		p.doBatch(ctx, call{what: "an upload", sends: l.bytes}, l.blobs, p.writeBatch)
	})
}

// A batchTry makes one request for some blobs, and returns the status that the server gave each.
type batchTry func(ctx context.Context, blobs []*blob) (map[digest]error, error)

// doBatch sets the error of each blob. A further try is only for those whose failure may pass.
func (p *grpcProtocol) doBatch(ctx context.Context, c call, pending []*blob, try batchTry) {
	c.try = func(ctx context.Context) error {
		statuses, err := try(ctx, pending)
		if err != nil {
			return err
		}
		var unfinished []*blob
		for _, b := range pending {
			outcome, answered := statuses[b.digest]
			if !answered {
				outcome = status.Error(codes.Internal, "the answer leaves out a blob")
			}
			b.err = p.failureOf(c.what, outcome)
			if errors.Is(b.err, ErrBusy) {
				unfinished = append(unfinished, b)
				err = b.err
			}
		}
		pending = unfinished
		return err
	}
	err := p.do(ctx, c)
	failAll(pending, err)
}

func (p *grpcProtocol) readBatch(ctx context.Context, blobs []*blob) (map[digest]error, error) {
	request := &repb.BatchReadBlobsRequest{InstanceName: p.instance}
	for _, b := range blobs {
		request.Digests = append(request.Digests, b.message())
	}
	response, err := p.blobs.BatchReadBlobs(ctx, request)
	statuses := map[digest]error{}
	received := map[digest][]byte{}
	for _, answer := range response.GetResponses() {
		statuses[digestIn(answer.Digest)] = status.ErrorProto(answer.Status)
		received[digestIn(answer.Digest)] = answer.Data
	}
	for _, b := range blobs {
		b.data = received[b.digest]
	}
	return statuses, err
}

func (p *grpcProtocol) writeBatch(ctx context.Context, blobs []*blob) (map[digest]error, error) {
	request := &repb.BatchUpdateBlobsRequest{InstanceName: p.instance}
	for _, b := range blobs {
		request.Requests = append(request.Requests, &repb.BatchUpdateBlobsRequest_Request{Digest: b.message(), Data: b.data})
	}
	response, err := p.blobs.BatchUpdateBlobs(ctx, request)
	statuses := map[digest]error{}
	for _, answer := range response.GetResponses() {
		statuses[digestIn(answer.Digest)] = status.ErrorProto(answer.Status)
	}
	return statuses, err
}

func (d digest) resource() string { return path.Join("blobs", d.hash, strconv.FormatInt(d.size, 10)) }

// readStream takes up a broken stream where it stopped.
func (p *grpcProtocol) readStream(ctx context.Context, b *blob) error {
	b.data = bulk.Bytes(int(b.size))[:0]
	return p.do(ctx, call{what: "a download", try: func(ctx context.Context) error {
		request := &bytestream.ReadRequest{ResourceName: path.Join(p.instance, b.resource()), ReadOffset: int64(len(b.data))}
		stream, err := p.streams.Read(ctx, request)
		for err == nil {
			var chunk *bytestream.ReadResponse
			chunk, err = stream.Recv()
			if int64(len(b.data)+len(chunk.GetData())) > b.size {
				return errWrongBytes
			}
			b.data = append(b.data, chunk.GetData()...)
		}
		if errors.Is(err, io.EOF) || int64(len(b.data)) == b.size {
			return nil
		}
		return err
	}})
}

func (p *grpcProtocol) writeStream(ctx context.Context, b *blob) error {
	return p.do(ctx, call{what: "an upload", sends: b.size, try: func(ctx context.Context) error {
		stream, err := p.streams.Write(ctx)
		if err != nil {
			return err
		}
		name := path.Join(p.instance, "uploads", uuid.NewString(), b.resource())
		// A server that has the blob already, or refuses it, ends the stream early. Its answer says which.
		for offset := int64(0); offset < b.size && err == nil; offset += chunkBytes {
			end := min(offset+chunkBytes, b.size)
			err = stream.Send(&bytestream.WriteRequest{
				ResourceName: name, WriteOffset: offset, Data: b.data[offset:end], FinishWrite: end == b.size,
			})
		}
		response, err := stream.CloseAndRecv()
		if err == nil && response.CommittedSize != b.size {
			return status.Error(codes.Internal, "the server has taken only a part")
		}
		return err
	}})
}
