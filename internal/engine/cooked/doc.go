// Package cooked describes the result of one cook: the inputs that it depended on, the files that it ships, and the
// manifest that tells the link step about both.
//
// Nothing here holds a location. A manifest and its files are the same wherever the declaration lies, so a cache can
// keep them under a key of their inputs alone. The stored forms are read only by the release that wrote them.
package cooked
