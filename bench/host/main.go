// Host builds a project through the Go API, so that the bench can time that in a process of its own.
//
//	host PROJECT OUT CACHE
package main

import (
	"context"
	"log"
	"os"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
)

func main() {
	options := cook.Options{
		Project:        os.Args[1],
		Out:            os.Args[2],
		BuildCacheRoot: os.Args[3],
		Producers:      standard.Producers(),
	}
	result, err := cook.Build(context.Background(), options)
	if err != nil {
		log.Fatal(err)
	}
	if result.Diagnostics.Blocked() {
		log.Fatal(result.Diagnostics.Text())
	}
}
