// Package protofields reads and writes the few protocol-buffer messages that Bazel's protocols need, with no generated code.
package protofields

import (
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
)

// Each visits the fields of a message, with the number of a varint or the content of a string.
func Each(message []byte, visit func(field protowire.Number, number uint64, content []byte) error) error {
	for len(message) > 0 {
		field, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			return fmt.Errorf("a malformed message: %w", protowire.ParseError(size))
		}
		_, _, tagSize := protowire.ConsumeTag(message)
		var number uint64
		var content []byte
		switch kind {
		case protowire.VarintType:
			number, _ = protowire.ConsumeVarint(message[tagSize:])
		case protowire.BytesType:
			content, _ = protowire.ConsumeBytes(message[tagSize:])
		}
		if err := visit(field, number, content); err != nil {
			return err
		}
		message = message[size:]
	}
	return nil
}

// AppendNumber adds a varint field.
func AppendNumber(message []byte, field protowire.Number, number uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, field, protowire.VarintType), number)
}

// AppendBytes adds a string or a message.
func AppendBytes(message []byte, field protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), content)
}
