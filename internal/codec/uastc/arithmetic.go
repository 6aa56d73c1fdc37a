package uastc

// The functions of this file take no branch. The compiler gives the built-in min and max one wherever the result goes
// on to index a table, and on texels the processor cannot predict it. Shifting by 63 gives a mask of a number's sign.

func lesser(a, b int64) int64  { return b + (a-b)&((a-b)>>63) }
func greater(a, b int64) int64 { return a - (a-b)&((a-b)>>63) }

// confine limits n to the range from 0 to most.
func confine(n, most int64) int64 { return lesser(n&^(n>>63), most) }

func abs(n int) int {
	sign := int(int64(n) >> 63)
	return (n ^ sign) - sign
}

func clampByte(n int) int { return int(confine(int64(n), 255)) }
