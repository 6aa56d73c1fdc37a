// Package catalog describes the rows of pack-index.json, and writes them as the engine reads them.
//
// A build returns a Result, which has an Entry for each asset. The rows of one declaration share a Source, and the
// rows of one Pack v2 file share a Body. The values are plain data: this package reads no file and checks nothing.
package catalog
