package fbx

import "fmt"

// maxWork bounds the corners, the corners of blend shapes and the keys of one file together. Objects can share data, so
// a small file could otherwise ask for any amount of time and memory.
const maxWork = 1 << 28

// objectWork is what a joint, a shape or a channel counts for, besides its numbers.
const objectWork = 64

// A budget counts the work that a file asks for, while it is parsed and later.
type budget struct{ work int }

// afford counts work that a step can do without, and reports whether to do it. The next spend then fails.
func (b *budget) afford(amount int) bool {
	b.work += amount
	return b.work <= maxWork
}

// spend counts work, and refuses the file once that is too much.
func (p *parser) spend(amount int) error {
	if p.afford(amount) {
		return nil
	}
	return p.TooLarge("the model", fmt.Sprintf("%d corners and keys", maxWork), "more")
}

// affordSources returns what is connected to an object, or nothing once the budget is spent.
func (o *object) affordSources() []link {
	if !o.budget.afford(len(o.sources)) {
		return nil
	}
	return o.sources
}
