package sound

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// An adpcm codec stores each sample as four bits, which scale a step that adapts to the sound. Its data is a row of
// blocks. Each starts with the decoder's whole state for every channel, and only the last may be short.
type adpcm struct {
	// headerSize is the bytes of one channel's state.
	headerSize int
	// frames returns how many frames a block has, from the number of bytes that follow its header.
	frames func(bodySize int) int
	// decode fills dst with one channel of a block. dst has as many samples as frames gives.
	decode func(dst []int16, block []byte, channel int)
}

// openADPCM converts the file's blocks to 16-bit samples.
func (w *wavFile) openADPCM(codec adpcm) (*File, error) {
	if w.bits != 4 {
		return nil, unsupportedCodec("a WAV", fmt.Sprintf("%d-bit ADPCM", w.bits))
	}
	headerSize := codec.headerSize * w.channels
	if w.blockSize < headerSize {
		return nil, malformed("WAV")
	}
	framesIn := func(blockSize int) int {
		if blockSize < headerSize {
			return 0
		}
		return codec.frames(blockSize - headerSize)
	}
	perBlock := framesIn(w.blockSize)
	frames := len(w.data)/w.blockSize*perBlock + framesIn(len(w.data)%w.blockSize)
	// The last block is filled up with samples that are not part of the sound, and would put a gap in a loop.
	// A stated length that ends anywhere else is a mistake of the writer's.
	if w.statedFrames > max(0, frames-perBlock) {
		frames = min(frames, w.statedFrames)
	}

	s := &samples{tag: tagPCM, channels: w.channels, rate: w.rate, sampleSize: 2, frames: frames}
	s.write = func(dst []byte) {
		frameSize := 2 * w.channels
		buffer := make([]int16, perBlock)
		for block := range slices.Chunk(w.data, w.blockSize) {
			decoded := buffer[:framesIn(len(block))]
			wanted := min(len(decoded), len(dst)/frameSize)
			for channel := 0; channel < w.channels && wanted > 0; channel++ {
				codec.decode(decoded, block, channel)
				for i, sample := range decoded[:wanted] {
					binary.LittleEndian.PutUint16(dst[i*frameSize+2*channel:], uint16(sample))
				}
			}
			dst = dst[wanted*frameSize:]
		}
	}
	return s.converted()
}

func readInt16(data []byte) int { return int(int16(binary.LittleEndian.Uint16(data))) }

func clampInt16(value int) int { return min(max(value, math.MinInt16), math.MaxInt16) }

// openIMA reads the ADPCM of the Interactive Multimedia Association. A channel's header has its first sample and the
// index of its step. The channels then take turns, with eight samples in four bytes, low bits first.
func (w *wavFile) openIMA() (*File, error) {
	const wordSize = 4
	turnSize := wordSize * w.channels
	return w.openADPCM(adpcm{
		headerSize: wordSize,
		frames:     func(bodySize int) int { return 1 + bodySize/turnSize*8 },
		decode: func(dst []int16, block []byte, channel int) {
			own := block[wordSize*channel:]
			state := imaState{sample: readInt16(own), stepIndex: min(int(own[2]), len(imaSteps)-1)}
			dst[0] = int16(state.sample)
			for i := range len(dst) - 1 {
				pair := own[(1+i/8)*turnSize+i%8/2]
				dst[1+i] = state.next(int(pair >> (i % 2 * 4) & 15))
			}
		},
	})
}

type imaState struct{ sample, stepIndex int }

// next applies a code, which is a sign and three bits of magnitude.
func (s *imaState) next(code int) int16 {
	step := imaSteps[s.stepIndex]
	change := step>>3 + (code&1)*(step>>2) + (code>>1&1)*(step>>1) + (code>>2&1)*step
	if code&8 != 0 {
		change = -change
	}
	s.sample = clampInt16(s.sample + change)
	s.stepIndex = min(max(s.stepIndex+imaIndexChanges[code&7], 0), len(imaSteps)-1)
	return int16(s.sample)
}

var (
	imaIndexChanges = [8]int{-1, -1, -1, -1, 2, 4, 6, 8}
	imaSteps        = [...]int{
		7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97,
		107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796,
		876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428,
		4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350,
		22385, 24623, 27086, 29794, 32767,
	}
)

// openMicrosoft reads Microsoft's ADPCM. A block's header has four fields, each for every channel in turn: the
// number of a predictor, the step, the second sample and the first. The channels then alternate, high bits first.
func (w *wavFile) openMicrosoft() (*File, error) {
	const predictorsStart, predictorSize, headerSize = 4, 4, 7
	channels := w.channels
	// The extension lists the predictors, each of which is the weights of the last two samples.
	predictors := w.extension[min(predictorsStart, len(w.extension)):]
	for block := range slices.Chunk(w.data, max(w.blockSize, 1)) {
		if len(block) >= headerSize*channels && int(slices.Max(block[:channels])) >= len(predictors)/predictorSize {
			return nil, malformed("WAV")
		}
	}
	return w.openADPCM(adpcm{
		headerSize: headerSize,
		frames:     func(bodySize int) int { return 2 + 2*bodySize/channels },
		decode: func(dst []int16, block []byte, channel int) {
			weights := predictors[predictorSize*int(block[channel]):]
			field := func(index int) int { return readInt16(block[channels+2*(index*channels+channel):]) }
			state := microsoftState{
				lastWeight:    readInt16(weights),
				earlierWeight: readInt16(weights[2:]),
				step:          field(0),
				last:          field(1),
				earlier:       field(2),
			}
			dst[0], dst[1] = int16(state.earlier), int16(state.last)
			body := block[headerSize*channels:]
			for i := range len(dst) - 2 {
				position := i*channels + channel
				dst[2+i] = state.next(int(body[position/2] >> (4 - position%2*4) & 15))
			}
		},
	})
}

type microsoftState struct {
	// The weights are in 256ths.
	lastWeight, earlierWeight int
	step, last, earlier       int
}

// microsoftStepFactors scales the step after each code, in 256ths.
var microsoftStepFactors = [16]int{230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230}

// next applies a code, which is a signed number of steps away from the prediction.
func (s *microsoftState) next(code int) int16 {
	const leastStep, mostStep = 16, 1 << 21 // Only damaged data reaches the upper bound.
	steps := code ^ 8 - 8
	prediction := (s.last*s.lastWeight + s.earlier*s.earlierWeight) >> 8
	s.earlier = s.last
	s.last = clampInt16(prediction + steps*s.step)
	s.step = min(max(s.step*microsoftStepFactors[code]>>8, leastStep), mostStep)
	return int16(s.last)
}
