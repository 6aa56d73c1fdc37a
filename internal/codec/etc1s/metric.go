package etc1s

// A color is a point in the space where error is squared distance. Its fourth
// axis is scaled luma, so brightness can count for more than hue.
type color struct{ r, g, b, luma int32 }

func (c color) plus(d color) color  { return color{c.r + d.r, c.g + d.g, c.b + d.b, c.luma + d.luma} }
func (c color) minus(d color) color { return color{c.r - d.r, c.g - d.g, c.b - d.b, c.luma - d.luma} }
func (c color) dot(d color) int32   { return c.r*d.r + c.g*d.g + c.b*d.b + c.luma*d.luma }

// A metric gives a pixel its color and its tone. The tone, 0 to 255, is its
// place on the grey axis, along which an endpoint's shades lie.
type metric struct {
	// Each channel's weights in 256ths: for luma, and 32 bits up for tone.
	r, g, b uint64
	// grayError is the error of a step of one in all three channels.
	grayError int64
}

var (
	plainMetric = metric{85 << 32, 86 << 32, 85 << 32, 3}
	// Luma is four times that of Rec. 709.
	perceptualMetric = metric{59<<32 | 218, 168<<32 | 732, 29<<32 | 74, 19}
)

func (m *metric) color(r, g, b uint8) (c color, tone uint8) {
	sums := m.r*uint64(r) + m.g*uint64(g) + m.b*uint64(b) + (128<<32 | 128)
	return color{int32(r), int32(g), int32(b), int32(uint32(sums) >> 8)}, uint8(sums >> 40)
}

// A block is pixels as a metric sees them.
type block struct {
	colors [blockPixels]color
	tones  [blockPixels]uint8
	energy int64 // the sum of the colors' squares
}

func (m *metric) measure(b *block, p *pixels) {
	var energy int32
	for i, pixel := range p {
		c, tone := m.color(uint8(pixel), uint8(pixel>>8), uint8(pixel>>16))
		b.colors[i], b.tones[i] = c, tone
		energy += c.dot(c)
	}
	b.energy = int64(energy)
}

// A palette is an endpoint's shades as a metric sees them.
type palette struct {
	colors  [4]color
	squares [4]int32
	tones   [4]uint8
}

func (m *metric) shade(p *palette, e endpoint) {
	r, g, b := e.shades()
	for i := range p.colors {
		c, tone := m.color(r[i], g[i], b[i])
		p.colors[i], p.squares[i], p.tones[i] = c, c.dot(c), tone
	}
}

func (m *metric) palettes(endpoints []endpoint) []palette {
	palettes := make([]palette, len(endpoints))
	for i, e := range endpoints {
		m.shade(&palettes[i], e)
	}
	return palettes
}

// A mass sums pixels, which is enough to tell their error against any one color.
type mass struct {
	sum   color
	count int32
}

func (m mass) plus(n mass) mass  { return mass{m.sum.plus(n.sum), m.count + n.count} }
func (m mass) minus(n mass) mass { return mass{m.sum.minus(n.sum), m.count - n.count} }

// cost is the squared error of giving the pixels one shade, less their own
// energy, which is the same for every choice.
func (p *palette) cost(shade int, m mass) int64 {
	c := &p.colors[shade]
	return int64(m.count)*int64(p.squares[shade]) -
		2*(int64(m.sum.r)*int64(c.r)+int64(m.sum.g)*int64(c.g)+int64(m.sum.b)*int64(c.b)+int64(m.sum.luma)*int64(c.luma))
}
