package etc1s

import (
	"cmp"
	"slices"
)

// A vector is a palette's colors or a block's shades, for clustering.
type vector [16]int16

// dotPortable is unrolled, since the compiler does not do that itself.
func (v *vector) dotPortable(w *vector) int32 {
	quarter := func(v, w *[4]int16) int32 {
		return int32(v[0])*int32(w[0]) + int32(v[1])*int32(w[1]) + int32(v[2])*int32(w[2]) + int32(v[3])*int32(w[3])
	}
	return quarter((*[4]int16)(v[:]), (*[4]int16)(w[:])) + quarter((*[4]int16)(v[4:]), (*[4]int16)(w[4:])) +
		quarter((*[4]int16)(v[8:]), (*[4]int16)(w[8:])) + quarter((*[4]int16)(v[12:]), (*[4]int16)(w[12:]))
}

func (v *vector) minus(w *vector) (difference vector) {
	for i := range v {
		difference[i] = v[i] - w[i]
	}
	return difference
}

func (v *vector) distance(w *vector) int64 {
	difference := v.minus(w)
	return int64(difference.dot(&difference))
}

// A sample is a vector to be clustered. Its elements are below 4096.
type sample struct {
	vector
	// weight is the error that a squared distance of one causes.
	weight int64
	// blocks is how many the sample stands for.
	blocks int32
	// key is the caller's name for the sample.
	key int32
}

// A centroid is the weighted sum of some samples.
type centroid struct {
	sums           [len(vector{})]int64
	weight, blocks int64
}

func (c *centroid) add(s *sample) {
	weight := s.weight
	for i := 0; i < len(c.sums); i += 4 {
		sums, v := (*[4]int64)(c.sums[i:]), (*[4]int16)(s.vector[i:])
		sums[0] += weight * int64(v[0])
		sums[1] += weight * int64(v[1])
		sums[2] += weight * int64(v[2])
		sums[3] += weight * int64(v[3])
	}
	c.weight += weight
	c.blocks += int64(s.blocks)
}

func (c *centroid) without(part *centroid) centroid {
	rest := centroid{weight: c.weight - part.weight, blocks: c.blocks - part.blocks}
	for i := range rest.sums {
		rest.sums[i] = c.sums[i] - part.sums[i]
	}
	return rest
}

func (c *centroid) mean() (mean vector) {
	for i, sum := range &c.sums {
		mean[i] = int16((sum + c.weight/2) / c.weight)
	}
	return mean
}

// A plane divides vectors by which of two points they are nearer to.
type plane struct {
	normal vector
	offset int32
}

func planeBetween(first, second *vector) plane {
	return plane{normal: second.minus(first), offset: (second.dot(second) - first.dot(first)) / 2}
}

func (p *plane) side(v *vector) int {
	if p.normal.dot(v) > p.offset {
		return 1
	}
	return 0
}

// A node is a cluster. Its split is planned before it is known to be taken.
type node struct {
	plane
	halves *[2]node
	// leaf is the node's place among the leaves, or isSplit.
	leaf    int
	center  vector
	samples []sample
	// gain is the error that the split removes.
	gain int64
	centroid
}

const isSplit = -1

// A tree clusters samples by halving. Leaves that are near in its order are mostly alike.
type tree struct {
	root   node
	leaves []*node
}

// growTree takes the best splits that are worth their bits, up to a number of leaves. It reorders the samples, of which
// there must be at least one.
func (w *workers) growTree(samples []sample, mostLeaves int, bitPrice, entryBits int64) *tree {
	// Telling two halves apart is cheap, as neighbouring blocks tend to agree.
	const blocksPerBit = 5
	t := &tree{root: node{samples: samples}}
	for i := range samples {
		t.root.add(&samples[i])
	}
	t.root.center = t.root.mean()
	fresh := []*node{&t.root} // These are the leaves whose splits are not planned yet.
	var open []*node          // These are the leaves whose splits are worth taking.
	for leaves := 1; len(fresh) > 0 && leaves < mostLeaves; {
		w.each(len(fresh), func(i int) { fresh[i].planSplit() })
		for _, n := range fresh {
			n.gain -= bitPrice * n.blocks / blocksPerBit
			if n.gain > bitPrice*entryBits {
				open = append(open, n)
			}
		}
		slices.SortStableFunc(open, func(a, b *node) int { return cmp.Compare(b.gain, a.gain) })

		// Taking all that are near the best gives the jobs enough to share.
		fresh = nil
		taken := 0
		for _, n := range open {
			if leaves >= mostLeaves || n.gain < open[0].gain/2 {
				break
			}
			n.leaf = isSplit
			fresh = append(fresh, &n.halves[0], &n.halves[1])
			taken++
			leaves++
		}
		open = open[taken:]
	}
	t.collect(&t.root, &vector{}, nil)
	return t
}

// outlier returns the worst served of every so many samples, or nil if those all lie at the center.
func (n *node) outlier(stride int) (outlier *vector) {
	var worst int64
	for i := 0; i < len(n.samples); i += stride {
		if cost := n.samples[i].weight * n.samples[i].distance(&n.center); cost > worst {
			worst = cost
			outlier = &n.samples[i].vector
		}
	}
	return outlier
}

// planSplit runs two-means on some of the samples, starting from the one that is worst served.
func (n *node) planSplit() {
	if len(n.samples) < 2 {
		return
	}
	const (
		mostProbed = 64
		rounds     = 2
	)
	stride := 1 + len(n.samples)/mostProbed
	outlier := n.outlier(stride)
	if outlier == nil {
		outlier = cmp.Or(n.outlier(1), &n.center)
	}
	n.normal = outlier.minus(&n.center)
	n.offset = n.normal.dot(&n.center)
	for range min(rounds, len(n.samples)/3) {
		var sides [2]centroid
		for i := 0; i < len(n.samples); i += stride {
			sides[n.side(&n.samples[i].vector)].add(&n.samples[i])
		}
		if sides[0].weight == 0 || sides[1].weight == 0 {
			break
		}
		first, second := sides[0].mean(), sides[1].mean()
		n.plane = planeBetween(&first, &second)
	}
	n.divide()
}

// divide sorts the samples to the two sides of the plane. It plans no split if one side is empty.
func (n *node) divide() {
	var first centroid
	count := 0
	for i := range n.samples {
		if s := &n.samples[i]; n.side(&s.vector) == 0 {
			first.add(s)
			n.samples[count], *s = *s, n.samples[count]
			count++
		}
	}
	if count == 0 || count == len(n.samples) {
		return
	}
	second := n.without(&first)
	n.halves = &[2]node{
		{samples: n.samples[:count], centroid: first, center: first.mean()},
		{samples: n.samples[count:], centroid: second, center: second.mean()},
	}
	// The product of the two weights could overflow.
	lighter, heavier := min(first.weight, second.weight), max(first.weight, second.weight)
	n.gain = lighter * n.halves[0].center.distance(&n.halves[1].center) / 16 * (16 * heavier / n.weight)
}

// collect lists the leaves, turning each split so that it follows on from the leaf before it and leads to what comes
// after.
func (t *tree) collect(n *node, before, after *vector) {
	if n.leaf != isSplit {
		n.leaf = len(t.leaves)
		t.leaves = append(t.leaves, n)
		return
	}
	first, second := &n.halves[0], &n.halves[1]
	detour := first.center.distance(before) - second.center.distance(before)
	if after != nil {
		detour += second.center.distance(after) - first.center.distance(after)
	}
	if detour > 0 {
		first, second = second, first
	}
	t.collect(first, before, &second.center)
	t.collect(second, &t.leaves[len(t.leaves)-1].center, after)
}

// leafFor returns the place of the leaf that a vector falls in.
func (t *tree) leafFor(v *vector) int {
	n := &t.root
	for n.leaf == isSplit {
		n = &n.halves[n.side(v)]
	}
	return n.leaf
}
