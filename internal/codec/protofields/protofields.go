// Package protofields reads and writes protocol-buffer messages field by field.
//
// Bazel's protocols need only a few small messages, so their users name the field numbers themselves, and the project
// needs no generated code. A reader skips the fields that it does not know.
package protofields

import (
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
)

// Each visits the fields of a message in order. A varint comes as number, and a string or a message as content.
func Each(message []byte, visit func(field protowire.Number, number uint64, content []byte) error) error {
	for len(message) > 0 {
		field, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			return fmt.Errorf("the message is malformed: %w", protowire.ParseError(size))
		}
		_, _, tagSize := protowire.ConsumeTag(message)
		value := message[tagSize:] // ConsumeField has checked that it is whole.
		var number uint64
		var content []byte
		switch kind {
		case protowire.VarintType:
			number, _ = protowire.ConsumeVarint(value)
		case protowire.BytesType:
			content, _ = protowire.ConsumeBytes(value)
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
	message = protowire.AppendTag(message, field, protowire.VarintType)
	return protowire.AppendVarint(message, number)
}

// AppendBytes adds a string or a message.
func AppendBytes(message []byte, field protowire.Number, content []byte) []byte {
	message = protowire.AppendTag(message, field, protowire.BytesType)
	return protowire.AppendBytes(message, content)
}
