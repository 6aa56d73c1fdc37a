package remote_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/ddc/remote"
	"github.com/packcook/packcook/pack"
)

// cacheServer stands for the team's own. Any server that keeps what is PUT will do.
func cacheServer() *httptest.Server {
	var blobs sync.Map
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			blob, _ := io.ReadAll(r.Body)
			blobs.Store(r.URL.Path, blob)
		} else if blob, ok := blobs.Load(r.URL.Path); ok {
			_, _ = w.Write(blob.([]byte))
		} else {
			http.NotFound(w, r)
		}
	}))
}

func ExampleClient() {
	server := cacheServer()
	defer server.Close()
	client, err := remote.Open(server.URL, remote.DefaultTimeout)
	if err != nil {
		panic(err)
	}
	defer client.Close()

	ctx, key := context.Background(), ddc.NewKey("navmesh/1", "yard")
	if _, err := client.Find(ctx, key); errors.Is(err, ddc.ErrNotFound) {
		fmt.Println("miss")
		if err := client.Put(ctx, ddc.Entry{Key: key, Files: []pack.File{pack.NewFile([]byte("walkable"), ".bin")}}); err != nil {
			panic(err)
		}
	}

	found, err := client.Find(ctx, key)
	if err == nil {
		err = found.Download(ctx)
	}
	if err != nil {
		panic(err)
	}
	fmt.Printf("hit: %s\n", found.Files[0].Data)
	// Output:
	// miss
	// hit: walkable
}
