//go:build !purego

package etc1s

import "golang.org/x/sys/cpu"

// Five loops have AVX2 versions, which give exactly the results of the portable ones.

func (m *metric) measure(b *block, p *pixels) {
	if !cpu.X86.HasAVX2 {
		m.measurePortable(b, p)
		return
	}
	measureAVX2(m, b, p)
}

func (c *shadeCosts) add(b *block, p *palette) {
	if !cpu.X86.HasAVX2 {
		c.addPortable(b, p)
		return
	}
	addCostsAVX2(c, b, p)
}

func (p *pairCosts) set(c *shadeCosts) {
	if !cpu.X86.HasAVX2 {
		p.setPortable(c)
		return
	}
	setPairsAVX2(p, c)
}

func (v *vector) dot(w *vector) int32 {
	if !cpu.X86.HasAVX2 {
		return v.dotPortable(w)
	}
	return dotAVX2(v, w)
}

func (p *palette) splitCost(upTo0, upTo1, upTo2, all *mass) int64 {
	if !cpu.X86.HasAVX2 {
		return p.splitCostPortable(upTo0, upTo1, upTo2, all)
	}
	return splitCostAVX2(p, upTo0, upTo1, upTo2, all)
}

//go:noescape
func measureAVX2(m *metric, b *block, p *pixels)

//go:noescape
func addCostsAVX2(c *shadeCosts, b *block, p *palette)

//go:noescape
func setPairsAVX2(p *pairCosts, c *shadeCosts)

//go:noescape
func dotAVX2(v, w *vector) int32

//go:noescape
func splitCostAVX2(p *palette, upTo0, upTo1, upTo2, all *mass) int64
