// Package adoption tests packcook as users get it: installed outside the checkout, and on other processors.
//
// Its tests make a real release with tools/release, and take that up by `go install`, through Bazel and through npm.
// The golden digests hold the cooked bytes still, on every processor. All the tests are skipped with -short.
package adoption
