package etc1s

// A color is a point in the space where error is squared distance. Its fourth axis is scaled luma, so brightness can
// count for more than hue.
type color struct{ r, g, b, luma int32 }

func (c color) plus(d color) color {
	return color{r: c.r + d.r, g: c.g + d.g, b: c.b + d.b, luma: c.luma + d.luma}
}

func (c color) minus(d color) color {
	return color{r: c.r - d.r, g: c.g - d.g, b: c.b - d.b, luma: c.luma - d.luma}
}

func (c color) dot(d color) int32 { return c.r*d.r + c.g*d.g + c.b*d.b + c.luma*d.luma }

// A metric gives a pixel its color and its tone. The tone, 0 to 255, is its place on the grey axis, along which an
// endpoint's shades lie.
type metric struct {
	// Each channel has two weights in 256ths: that for luma, and 32 bits higher that for tone.
	r, g, b uint64
	// grayError is the error of a step of one in all three channels.
	grayError int64
}

var (
	plainMetric = metric{r: 85 << 32, g: 86 << 32, b: 85 << 32, grayError: 3}
	// The luma of perceptualMetric is twice that of Rec. 709.
	perceptualMetric = metric{r: 68<<32 | 109, g: 141<<32 | 366, b: 47<<32 | 37, grayError: 7}
)

func (m *metric) color(r, g, b uint8) (c color, tone uint8) {
	sums := m.r*uint64(r) + m.g*uint64(g) + m.b*uint64(b) + (128<<32 | 128)
	return color{r: int32(r), g: int32(g), b: int32(b), luma: int32(uint32(sums) >> 8)}, uint8(sums >> 40)
}

// A block is pixels as a metric sees them.
type block struct {
	colors [blockPixels]color
	tones  [blockPixels]uint8
	// energy is the sum of the colors' squares. Costs leave it out, so a cost plus the energy is a squared error.
	energy int64
}

// measurePortable fills in a block from its pixels.
func (m *metric) measurePortable(b *block, p *pixels) {
	var energy int32
	for i, pixel := range p {
		c, tone := m.color(uint8(pixel), uint8(pixel>>8), uint8(pixel>>16))
		b.colors[i] = c
		b.tones[i] = tone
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

// shade fills in the palette of an endpoint.
func (m *metric) shade(p *palette, e endpoint) {
	r, g, b := e.shades()
	for i := range p.colors {
		c, tone := m.color(r[i], g[i], b[i])
		p.colors[i] = c
		p.squares[i] = c.dot(c)
		p.tones[i] = tone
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

func (m mass) plus(n mass) mass  { return mass{sum: m.sum.plus(n.sum), count: m.count + n.count} }
func (m mass) minus(n mass) mass { return mass{sum: m.sum.minus(n.sum), count: m.count - n.count} }

// cost is the squared error of giving the pixels one shade, less their own energy, which is the same for every choice.
func (p *palette) cost(shade int, m mass) int64 {
	c := &p.colors[shade]
	return int64(m.count)*int64(p.squares[shade]) -
		2*(int64(m.sum.r)*int64(c.r)+int64(m.sum.g)*int64(c.g)+int64(m.sum.b)*int64(c.b)+int64(m.sum.luma)*int64(c.luma))
}
