//go:build !purego

package resample

// Two loops have versions in SSE, which every amd64 processor has. A texel fills one register, and each product is
// rounded before it is added, so they give exactly the bits of the portable ones. The functions here check the bounds.

func filterAcross(result, source []texel, columns []footprint) {
	if len(columns) == 0 {
		return
	}
	if !filterAcrossSSE(&result[:len(columns)][0], source, columns) {
		panic("a footprint lies outside its row")
	}
}

func addRow(sums, row []texel, weight float32) {
	if len(sums) > 0 {
		addRowSSE(&sums[0], &row[:len(sums)][0], len(sums), weight)
	}
}

//go:noescape
func filterAcrossSSE(result *texel, source []texel, columns []footprint) (inBounds bool)

//go:noescape
func addRowSSE(sums, row *texel, count int, weight float32)
