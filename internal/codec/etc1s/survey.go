package etc1s

// endpointKeys is the number of different endpoints.
const endpointKeys = channelValues * channelValues * channelValues * tableCount

func (e endpoint) key() int { return int(e.r) | int(e.g)<<5 | int(e.b)<<10 | int(e.table)<<15 }

func endpointWithKey(key int) endpoint {
	return endpoint{r: uint8(key & 31), g: uint8(key >> 5 & 31), b: uint8(key >> 10 & 31), table: uint8(key >> 15)}
}

// A blockSurvey is the key of the endpoint that fits a block alone, and flags above it.
type blockSurvey uint32

const (
	solidFlag blockSurvey = endpointKeys << iota
	repeatsLeftFlag
	// repeatsAboveFlag is never set in the top row of a band, since another job has the row above.
	repeatsAboveFlag
)

func (s blockSurvey) key() int                 { return int(s % endpointKeys) }
func (s blockSurvey) is(flag blockSurvey) bool { return s&flag != 0 }

// fitError sums the error that remains with the best endpoint for each block.
type fitError struct{ sum, blocks int64 }

func (f *fitError) add(other fitError) {
	f.sum += other.sum
	f.blocks += other.blocks
}

// bitPrice follows the error that the format cannot avoid, so that saving bits costs clean art and noisy photographs
// about the same share of their quality.
func (f fitError) bitPrice() int64 { return 1 + f.sum/max(f.blocks, 1)/24 }

// survey fits each block alone, and sets the price of a bit.
func (e *encoder) survey() {
	inBand := make([]fitError, len(e.bands))
	e.each(len(e.bands), func(i int) { inBand[i] = e.surveyBand(e.bands[i]) })
	var overall fitError
	for _, s := range e.slices {
		var inSlice fitError
		for i, area := range e.bands {
			if area.slice == s {
				inSlice.add(inBand[i])
			}
		}
		s.bitPrice = inSlice.bitPrice()
		overall.add(inSlice)
	}
	e.bitPrice = overall.bitPrice()
}

// surveyBand gives a block that repeats its neighbour that one's endpoint, and fits the others.
func (e *encoder) surveyBand(area band) (total fitError) {
	var current, left, above pixels
	var b block
	var p profile
	f := fit{metric: e.metric, costOf: p.cost}
	for y := area.top; y < area.bottom; y++ {
		for x := range area.columns {
			number := area.number(x, y)
			area.read(&current, x, y)
			if x > 0 && current == left {
				e.surveyOf[number] = e.surveyOf[number-1]&^repeatsAboveFlag | repeatsLeftFlag
				continue
			}
			left = current
			if y > area.top {
				area.read(&above, x, y-1)
				if current == above {
					e.surveyOf[number] = e.surveyOf[number-area.columns]&^repeatsLeftFlag | repeatsAboveFlag
					continue
				}
			}
			e.metric.measure(&b, &current)
			p.set(&b)
			f.restart()
			if leading(current[:], current[0]) == blockPixels {
				e.surveyOf[number] = solidFlag
				f.trySingleShades(&p)
			} else {
				f.trySpans(&p, shadePairs[:1])
				f.descend(moves[:simpleMoves])
			}
			e.surveyOf[number] |= blockSurvey(f.best.key())
			total.add(fitError{sum: f.cost + b.energy, blocks: 1})
		}
	}
	return total
}
