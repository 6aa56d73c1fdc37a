package kind

// The grid of an IES profile's binary16 samples.
const (
	IESColumns = 256
	IESRows    = 128

	iesBytes = IESColumns * IESRows * 2
)

// checkIESProfile checks payload.data, which the loader reads in place of the artifact.
func checkIESProfile(s *subject) {
	const exponent = 0x7c // in the high byte of a binary16; all ones is infinite or not a number
	data := s.Payload.Get("data")
	if !s.Need(data.Len() == iesBytes, data, "an array of 65536 bytes") {
		return
	}
	for i, v := range data.Items() {
		value, ok := s.Integer(v, 0, 255)
		if !ok || !s.Need(i%2 == 0 || value&exponent != exponent, v, "the high byte of a finite binary16 sample") {
			return
		}
	}
}
