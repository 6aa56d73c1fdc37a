package kind

import "github.com/packcook/packcook/pack/authored"

// An IES profile is a grid of little-endian binary16 samples.
const (
	IESColumns = 256
	IESRows    = 128

	iesBytes = IESColumns * IESRows * 2
)

// checkIESProfile checks payload.data, which the loader reads in place of the artifact.
func checkIESProfile(s *subject) {
	// These are the exponent's bits in a sample's high byte. With all of them set, it is infinite or not a number.
	const exponent = 0x7c

	data := s.Payload.Get("data")
	if !s.Need(data.Len() == iesBytes, data, "an array of 65536 bytes") {
		return
	}
	for i, v := range data.Items() {
		value, ok := s.Integer(v, 0, 255)
		if !ok {
			return
		}
		if isHighByte := i%2 == 1; isHighByte && value&exponent == exponent {
			s.Fail(v, "the high byte of a finite binary16 sample", "")
			return
		}
	}
}

func produceIESProfile(p *production) {
	if data := authored.Bytes(p.source.Get("data")); data != nil {
		p.source.Set("data", byteArray(data))
		p.ship("body", "application/octet-stream", "forgeax-ies-profile", data)
	}
}

func raiseIESProfile(r *reading) {
	r.value.Set("data", byteArray(authored.Bytes(r.value.Get("data"))))
}
