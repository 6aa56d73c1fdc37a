package jsondoc_test

import (
	"fmt"

	"github.com/packcook/packcook/pack/jsondoc"
)

func ExampleParse() {
	root, err := jsondoc.Parse([]byte(`{
  "scale": 1.50, // metres
  "light": {"range": "far"},
}`))
	if err != nil {
		panic(err)
	}
	reach := root.Get("light").Get("range")
	if _, ok := reach.Float(); !ok {
		fmt.Printf("%d:%d: %s is not a number\n", reach.Position().Line, reach.Position().Column, reach.Path())
		reach.Replace("100")
	}
	fmt.Println(root.JSON())
	// Output:
	// 3:22: light.range is not a number
	// {"scale":1.50,"light":{"range":100}}
}
