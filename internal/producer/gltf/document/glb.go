package document

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/packcook/packcook/internal/format/diag"
)

const (
	// A GLB starts with its magic, its version and its length.
	glbHeaderBytes = 12
	// A chunk starts with its length and its type.
	chunkHeaderBytes = 8
)

// unwrap returns the JSON of a file, and keeps a GLB's binary chunk. Chunks of other types are passed over.
func (f *File) unwrap(data []byte) (text []byte, err error) {
	if !bytes.HasPrefix(data, []byte("glTF")) {
		return data, nil
	}
	if len(data) >= 8 && word(data[4:]) != 2 {
		return nil, f.Fault(diag.GLTFVersion, "the GLB container", "version 2", strconv.Itoa(word(data[4:])))
	}
	const shortest = glbHeaderBytes + chunkHeaderBytes
	if len(data) < shortest {
		return nil, f.cutShort()
	}
	length := word(data[8:])
	if length < shortest || length > len(data) {
		return nil, f.cutShort()
	}
	rest := data[glbHeaderBytes:length]
	for len(rest) >= chunkHeaderBytes {
		end := chunkHeaderBytes + word(rest)
		if end > len(rest) {
			return nil, f.cutShort()
		}
		content := rest[chunkHeaderBytes:end]
		switch chunkType := string(rest[4:chunkHeaderBytes]); {
		case chunkType == "JSON" && text == nil:
			// Some exporters pad with zeros, or write a byte order mark.
			text = bytes.TrimPrefix(bytes.TrimRight(content, "\x00"), []byte("\ufeff"))
		case chunkType == "BIN\x00" && f.binaryChunk == nil:
			f.binaryChunk = content
		}
		rest = rest[end:]
	}
	return text, nil
}

func word(data []byte) int { return int(binary.LittleEndian.Uint32(data)) }

func (f *File) cutShort() error {
	actual := fmt.Sprintf("a file cut short at %d", f.size)
	fault := f.Fault(diag.GLTFHeader, "the GLB container", "as many bytes as its headers say", actual)
	return fault.Saying("%s ends after %d bytes, which is sooner than its headers say", f.File, f.size)
}
