package jpeg

// A picture turns rows of units into pixels. It keeps only two such rows of samples, which stay in the cache.
type picture struct {
	file   *File
	planes []plane
	pix    []byte
	// done counts the rows of pixels that have been written.
	done int
}

func newPicture(f *File) *picture {
	p := &picture{file: f, pix: make([]byte, 4*f.Width*f.Height)}
	for i := range f.components {
		p.planes = append(p.planes, newPlane(f, &f.components[i]))
	}
	return p
}

// addUnitRow transforms the next row of units, and writes the pixels that it completes.
func (p *picture) addUnitRow(grids []grid, unitRow int) {
	f := p.file
	for i := range p.planes {
		plane, g := &p.planes[i], &grids[i]
		for blockRow := unitRow * plane.down; blockRow < (unitRow+1)*plane.down; blockRow++ {
			blocks := g.blocks[g.rowStart(blockRow):][:g.columns]
			inverseDCT(plane.from(8*blockRow), plane.stride, blocks, plane.quantizer)
		}
	}
	// The last row of pixels waits for the next row of units, since it may be interpolated towards that.
	ready := (unitRow+1)*8*f.maxDown - 1
	if unitRow == f.unitRows-1 {
		ready = f.Height
	}
	for ; p.done < ready; p.done++ {
		var rows [4][]byte
		for i := range p.planes {
			rows[i] = p.planes[i].fullRow(p.done)
		}
		f.colors.convert(p.pix[4*f.Width*p.done:][:4*f.Width], &rows)
	}
}

// A plane holds the latest samples of one component, and scales them up to the size of the image.
type plane struct {
	*component
	file *File
	// samples has the rows of two units, which are used in turn.
	samples []byte
	stride  int
	// scaled is the buffer for a row that has been scaled up. repeated is the row of samples that it has, if it
	// was made by repeating them.
	scaled   []byte
	repeated int
}

func newPlane(f *File, c *component) plane {
	stride := 8 * f.unitColumns * c.across
	return plane{
		component: c,
		file:      f,
		samples:   make([]byte, stride*2*8*c.down),
		stride:    stride,
		scaled:    make([]byte, 8*f.unitColumns*f.maxAcross),
		repeated:  -1,
	}
}

// from returns the samples from the start of one of the component's rows.
func (p *plane) from(row int) []byte { return p.samples[row%(2*8*p.down)*p.stride:] }

// row returns a row of samples. Above and below the component, that is the row at its edge.
func (p *plane) row(row int) []byte { return p.from(min(max(row, 0), p.height-1))[:p.width] }

// fullRow returns a sample for each pixel in row y of the image.
//
// Like libjpeg, it interpolates where a component has half the resolution in one direction or both, unless it is
// too narrow. At any other ratio it repeats samples. The rounding alternates, so that it favours neither direction.
func (p *plane) fullRow(y int) []byte {
	f := p.file
	fullWidth, halfWidth := p.across == f.maxAcross, 2*p.across == f.maxAcross && p.width > 2
	fullHeight, halfHeight := p.down == f.maxDown, 2*p.down == f.maxDown
	near := y * p.down / f.maxDown
	far := near + y%2*2 - 1
	switch {
	case fullWidth && halfHeight:
		blendRows(p.scaled, p.row(near), p.row(far), 1+y%2)
	case fullWidth:
		return p.row(near)
	case halfWidth && fullHeight:
		doubleWidth(p.scaled, p.row(near), p.row(near), 4, 8)
	case halfWidth && halfHeight:
		doubleWidth(p.scaled, p.row(near), p.row(far), 8, 7)
	case p.repeated != near:
		repeatSamples(p.scaled[:f.Width], p.row(near), p.across, f.maxAcross)
		p.repeated = near
	}
	return p.scaled[:f.Width]
}
