package draco

// The symbols of Edgebreaker. Each says which neighbours of a face the walk had yet to visit.
const (
	symbolC = iota // both, and its tip was new
	symbolS        // both, so the walk split
	symbolL        // the right one
	symbolR        // the left one
	symbolE        // neither
)

// The ways to store them.
const (
	codingStandard = 0
	codingValence  = 2
)

// Valence coding has a list of symbols for each number of edges at the gate's vertex, within these bounds.
const (
	leastValence = 2
	mostValence  = 7
)

// edgesAdded has what each symbol adds to the valences of its face's vertices.
var edgesAdded = [...][3]int32{
	symbolC: {0, 1, 1},
	symbolS: {0, 1, 1},
	symbolL: {1, 2, 1},
	symbolR: {1, 1, 2},
	symbolE: {2, 2, 2},
}

// A symbolReader gives the symbols in either coding.
type symbolReader struct {
	byValence bool
	bits      bitReader

	valences []int32
	// contexts are each read from the end. context is that of the next symbol, or nil before the first.
	contexts [mostValence - leastValence + 1][]int32
	context  *[]int32
}

func newSymbolReader(in *stream, coding byte) *symbolReader {
	if coding == codingValence {
		return &symbolReader{byValence: true}
	}
	if coding != codingStandard {
		fail("the unknown Edgebreaker coding %d", coding)
	}
	return &symbolReader{bits: bitReader{data: in.block()}}
}

// readContexts reads the lists of valence coding, which come later in the stream than standard symbols do.
func (r *symbolReader) readContexts(in *stream, vertexCount int) {
	if !r.byValence {
		return
	}
	r.valences = make([]int32, vertexCount)
	for i := range r.contexts {
		r.contexts[i] = in.symbols(in.varint(), 1)
	}
}

func (r *symbolReader) next() int32 {
	switch {
	case !r.byValence:
		if r.bits.read(1) == 0 {
			return symbolC
		}
		return symbolS + int32(r.bits.read(2))
	case r.context == nil:
		return symbolE
	}
	list := *r.context
	need(len(list) > 0 && uint32(list[len(list)-1]) <= symbolE, "faces")
	*r.context = list[:len(list)-1]
	return list[len(list)-1]
}

// count notes the edges of a new face, and so picks the context of the next symbol.
func (r *symbolReader) count(symbol int32, vertices *[3]int32) {
	if !r.byValence {
		return
	}
	for i, vertex := range vertices {
		r.valences[vertex] += edgesAdded[symbol][i]
	}
	r.context = &r.contexts[min(max(r.valences[vertices[1]], leastValence), mostValence)-leastValence]
}

func (r *symbolReader) merge(kept, gone int32) {
	if r.byValence {
		r.valences[kept] += r.valences[gone]
	}
}
