package authored_test

import (
	"fmt"

	"github.com/packcook/packcook/pack/authored"
)

// A cooker reads what a script wrote, and adds to it.
func ExampleObject() {
	curve := authored.NewObject("kind", "curve", "points", authored.Typed(authored.Float32, []float32{0, 0.5, 2}))

	points := authored.Numbers[float32](curve.Get("points"))
	curve.Set("end", float64(points[len(points)-1]))
	fmt.Printf("%s\n", authored.JSON(curve))
	// Output:
	// {"kind":"curve","points":[0,0.5,2],"end":2}
}
