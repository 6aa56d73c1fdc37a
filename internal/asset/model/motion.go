package model

// A Skin binds meshes to joints.
type Skin struct {
	Object
	// Joints are nodes. There is at least one.
	Joints []int
	// LoadInverseBinds returns one column-major matrix for each joint, from the mesh's space to the joint's at rest.
	LoadInverseBinds func() ([]float32, error)
	// Bounds is the author's box around its meshes in every pose, or nil: the least x, y and z, then the greatest.
	Bounds []float32
}

// IsBox reports whether some numbers can be the Bounds of a skin.
func IsBox(numbers []float32) bool {
	return len(numbers) == 6 && numbers[0] <= numbers[3] && numbers[1] <= numbers[4] && numbers[2] <= numbers[5]
}

// A Clip is channels that play together.
type Clip struct {
	Object
	Channels []Channel
}

// A Property is what a channel changes, by the engine's name for it.
type Property string

// The properties of a node. A channel with any other counts only towards the length of its clip.
const (
	Translation Property = "translation"
	Rotation    Property = "rotation"
	Scale       Property = "scale"
	Weights     Property = "weights"
)

// An Interpolation is how a value gets from one key to the next, by the engine's name for it.
type Interpolation string

// The interpolations.
const (
	Step     Interpolation = "STEP"
	Straight Interpolation = "LINEAR"
	// Cubic is a Hermite spline. Each key has an incoming tangent, a value and an outgoing tangent, in that order.
	Cubic Interpolation = "CUBICSPLINE"
)

// A Channel changes one property of one node over time.
type Channel struct {
	// Node is None if the channel changes something else.
	Node          int
	Property      Property
	Interpolation Interpolation
	// ValueCount is about how many vectors or weights the keys hold.
	ValueCount int
	Keys       Keys
}

// Keys loads the keys of a channel. It is an interface because a character has thousands of channels.
type Keys interface {
	// LoadTimes returns at least one time. They never decrease, but they may repeat and be negative.
	LoadTimes() ([]float32, error)
	// LoadValues returns size numbers for each key, or three times as many for a Cubic channel.
	LoadValues(size int) ([]float32, error)
}
