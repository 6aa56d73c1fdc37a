package geometry

// CacheSize is how many transformed vertices a GPU is taken to remember.
const CacheSize = 16

// noVertex is the number of no vertex.
const noVertex = ^uint32(0)

// CacheMisses counts the vertices that a first-in, first-out cache would transform to draw the indices.
func CacheMisses(indices []uint32, vertexCount int) int {
	cache := newVertexCache(vertexCount)
	for _, vertex := range indices {
		cache.use(vertex)
	}
	return int(cache.misses)
}

// A vertexCache is a first-in, first-out cache of CacheSize vertices.
type vertexCache struct {
	misses uint32
	// entered has, for each vertex, the count of misses after its last one, or 0 if it was never used.
	entered []uint32
}

func newVertexCache(vertexCount int) vertexCache {
	return vertexCache{entered: make([]uint32, vertexCount)}
}

// age returns how many vertices have entered the cache after one that was used.
func (c *vertexCache) age(vertex uint32) uint32 { return c.misses - c.entered[vertex] }

func (c *vertexCache) use(vertex uint32) {
	if c.entered[vertex] == 0 || c.age(vertex) >= CacheSize {
		c.misses++
		c.entered[vertex] = c.misses
	}
}

// OrderForCache returns the same triangles, each with its corners as they were, in an order that reuses transformed
// vertices. It is the Tipsify method of Sander, Nehab and Barczak (2007): draw all the triangles around one vertex,
// and go on to a neighbour that will still be in the cache when its own are drawn.
func OrderForCache(indices []uint32, vertexCount int) []uint32 {
	o := newCacheOrder(indices, vertexCount)
	for centre := o.anyUnfinished(); centre != noVertex; {
		drawnBefore := len(o.ordered)
		o.drawAround(centre)
		centre = o.nextCentre(o.ordered[drawnBefore:])
	}
	return o.ordered
}

// A cacheOrder is triangles on their way to being ordered.
type cacheOrder struct {
	indices, ordered []uint32
	cache            vertexCache
	// around lists the triangles of each vertex. Those of vertex v start at starts[v] and end at starts[v+1].
	around, starts []uint32
	// waiting has how many corners of each vertex are not drawn yet.
	waiting []uint32
	drawn   []bool
	// recent is a stack of the vertices that were drawn.
	recent []uint32
	// No corner before firstWaiting has a vertex that waits.
	firstWaiting int
}

func newCacheOrder(indices []uint32, vertexCount int) *cacheOrder {
	o := &cacheOrder{
		indices: indices,
		ordered: make([]uint32, 0, len(indices)),
		cache:   newVertexCache(vertexCount),
		around:  make([]uint32, len(indices)),
		starts:  make([]uint32, vertexCount+1),
		waiting: make([]uint32, vertexCount),
		drawn:   make([]bool, len(indices)/3),
		recent:  make([]uint32, 0, len(indices)),
	}
	for _, vertex := range indices {
		o.starts[vertex+1]++
	}
	for vertex := range vertexCount {
		o.starts[vertex+1] += o.starts[vertex]
	}
	for corner, vertex := range indices {
		o.around[o.starts[vertex]+o.waiting[vertex]] = uint32(corner / 3)
		o.waiting[vertex]++
	}
	return o
}

func (o *cacheOrder) drawAround(centre uint32) {
	for _, triangle := range o.around[o.starts[centre]:o.starts[centre+1]] {
		if o.drawn[triangle] {
			continue
		}
		o.drawn[triangle] = true
		corners := o.indices[3*int(triangle):][:3]
		o.ordered = append(o.ordered, corners...)
		o.recent = append(o.recent, corners...)
		for _, vertex := range corners {
			o.waiting[vertex]--
			o.cache.use(vertex)
		}
	}
}

// nextCentre picks the oldest of the neighbours that its own triangles will not push out of the cache.
func (o *cacheOrder) nextCentre(neighbours []uint32) uint32 {
	best := noVertex
	var oldest uint32
	for _, vertex := range neighbours {
		age := o.cache.age(vertex)
		staysCached := age+2*o.waiting[vertex] < CacheSize
		if o.waiting[vertex] > 0 && staysCached && (best == noVertex || age > oldest) {
			best = vertex
			oldest = age
		}
	}
	if best == noVertex {
		return o.anyUnfinished()
	}
	return best
}

// anyUnfinished returns the last vertex drawn that still waits, or else the first in the author's order.
func (o *cacheOrder) anyUnfinished() uint32 {
	for len(o.recent) > 0 {
		vertex := o.recent[len(o.recent)-1]
		o.recent = o.recent[:len(o.recent)-1]
		if o.waiting[vertex] > 0 {
			return vertex
		}
	}
	for ; o.firstWaiting < len(o.indices); o.firstWaiting++ {
		if vertex := o.indices[o.firstWaiting]; o.waiting[vertex] > 0 {
			return vertex
		}
	}
	return noVertex
}

// OrderForFetch numbers the vertices in the order of their first use, and leaves out those with none.
// It returns new indices, and the old vertex of each new one.
func OrderForFetch(indices []uint32, vertexCount int) (renumbered, vertexOf []uint32) {
	renumbered = make([]uint32, len(indices))
	vertexOf = make([]uint32, 0, vertexCount)
	// after has one more than each vertex's new number, so that 0 means none yet.
	after := make([]uint32, vertexCount)
	for corner, vertex := range indices {
		if after[vertex] == 0 {
			vertexOf = append(vertexOf, vertex)
			after[vertex] = uint32(len(vertexOf))
		}
		renumbered[corner] = after[vertex] - 1
	}
	return renumbered, vertexOf
}
