package typeface

// A reader takes big-endian numbers from the front of some bytes. Past their end it gives zeros and fails, so a parser
// need test only once, when it is done.
type reader struct {
	rest   []byte
	failed bool
}

func readerAt(data []byte, offset int) *reader {
	r := &reader{rest: data}
	r.take(offset)
	return r
}

func (r *reader) take(count int) []byte {
	if count < 0 || count > len(r.rest) {
		r.rest = nil
		r.failed = true
		return nil
	}
	taken := r.rest[:count]
	r.rest = r.rest[count:]
	return taken
}

// part takes some bytes as a reader of their own, which has failed if r has.
func (r *reader) part(count int) *reader {
	taken := r.take(count)
	return &reader{rest: taken, failed: r.failed}
}

// unsigned reads a number of up to four bytes.
func (r *reader) unsigned(size int) int {
	value := 0
	for _, b := range r.take(size) {
		value = value<<8 | int(b)
	}
	return value
}

// signed reads a two's complement number of up to four bytes.
func (r *reader) signed(size int) int {
	spare := 64 - 8*size
	return int(int64(r.unsigned(size)) << spare >> spare)
}

// fixed reads a number of four bytes, of which two are the fraction.
func (r *reader) fixed() float64 { return float64(float64(r.signed(4)) / (1 << 16)) }

// fractionUnit is the number of steps to 1 in what fraction reads.
const fractionUnit = 1 << 14

// fraction reads a number from -2 to 2, in two bytes.
func (r *reader) fraction() float64 { return float64(float64(r.signed(2)) / fractionUnit) }
