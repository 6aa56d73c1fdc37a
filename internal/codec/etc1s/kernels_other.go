//go:build !amd64 || purego

package etc1s

// Only amd64 has vector code.

func (m *metric) measure(b *block, p *pixels)  { m.measurePortable(b, p) }
func (c *shadeCosts) add(b *block, p *palette) { c.addPortable(b, p) }
func (p *pairCosts) set(c *shadeCosts)         { p.setPortable(c) }
func (v *vector) dot(w *vector) int32          { return v.dotPortable(w) }

func (p *palette) splitCost(upTo0, upTo1, upTo2, all *mass) int64 {
	return p.splitCostPortable(upTo0, upTo1, upTo2, all)
}
