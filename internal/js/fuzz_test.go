package js

import (
	"bytes"
	"testing"

	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack/authored"
)

// A frame is a message of pack/authored, so this is that package's target too.
func FuzzFrames(f *testing.F) {
	const values = `"a":[1e-7,"\u00e9",null,true,{"$binary":0,"class":"Float32Array"}]`
	const line = `{"blobs":[4,1],"op":"result",` + values + `,"b":{"$binary":1,"class":"Uint16Array"}}`
	f.Add([]byte(line + "\n\x00\x00\x80\x3f\x01"))
	f.Add([]byte("stray text\n"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		fixture.Recodes(t, stream, func(stream []byte) ([]byte, error) {
			var sent bytes.Buffer
			pipe := newFrames(bytes.NewReader(stream), &sent)
			frame, err := pipe.receive()
			if err != nil {
				return nil, err
			}
			authored.Describe(frame)
			frame.Take("blobs")
			err = pipe.send(authored.Clone(frame))
			return sent.Bytes(), err
		})
	})
}
