package remote

import (
	"context"
	"crypto/sha256"
	"encoding/hex"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"

	"github.com/packcook/packcook/internal/sys/parallel"
)

const (
	// maxResultBytes bounds a result as a server sends it.
	maxResultBytes = 4 << 20
	// blobsAtOnce is how many requests for the blobs of one entry are under way at once.
	blobsAtOnce = Transfers / 4
)

// A protocol is one way to talk to a server. It makes each request through the link.
// What the server does not have is a ddc.ErrNotFound.
type protocol interface {
	// result returns that of an action. It may hold the bytes of its listing.
	result(ctx context.Context, action digest) (*repb.ActionResult, error)
	putResult(ctx context.Context, action digest, result *repb.ActionResult) error
	// needsActions reports whether a result may be put only after its action has been written.
	needsActions() bool

	// missing returns those of some blobs that the server does not have.
	missing(ctx context.Context, blobs []digest) ([]digest, error)
	// read sets the data or the error of each blob. It does not verify the data, but bounds it by the blob's size.
	read(ctx context.Context, blobs []*blob)
	// write sets the error of each blob that it could not send.
	write(ctx context.Context, blobs []*blob)

	// doubt is as for Client.Doubt.
	doubt() error
	close()
}

// A digest names a blob by its SHA-256, in lower-case hexadecimal, and its size.
type digest struct {
	hash string
	size int64
}

func digestOf(data []byte) digest {
	hash := sha256.Sum256(data)
	return digest{hash: hex.EncodeToString(hash[:]), size: int64(len(data))}
}

func digestIn(message *repb.Digest) digest {
	return digest{hash: message.GetHash(), size: message.GetSizeBytes()}
}

func (d digest) message() *repb.Digest { return &repb.Digest{Hash: d.hash, SizeBytes: d.size} }

// A blob is bytes on their way to or from the server's content-addressed store, and what became of that.
type blob struct {
	digest
	data []byte
	err  error
}

func blobOf(data []byte) *blob { return &blob{digest: digestOf(data), data: data} }

// eachAtOnce does all the work, even once a context has ended, since each part has to leave its outcome.
func eachAtOnce[T any](parts []T, work func(T)) {
	_ = parallel.Do(context.Background(), blobsAtOnce, len(parts), func(i int) { work(parts[i]) })
}
