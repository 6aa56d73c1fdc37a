package release

// An index may hold each publication and projection once, in a table. Its rows then name them by position.

import (
	"fmt"
	"slices"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A table has the values that rows share under one name. The zero table stands for an index that has none.
type table struct {
	list  jsondoc.Value
	items []jsondoc.Value
	used  []bool
}

func readTable(c *pack.Checker, list jsondoc.Value) table {
	c.Array(list)
	t := table{list: list}
	for _, item := range list.Items() {
		t.items = append(t.items, item)
	}
	t.used = make([]bool, len(t.items))
	return t
}

// of returns a row's value of some name, which is absent if the row has none.
func (t *table) of(c *pack.Checker, row jsondoc.Value, name string) jsondoc.Value {
	own := row.Get(name)
	if !t.list.Exists() {
		return own
	}
	c.Need(!own.Exists(), own, "no such field in an index with tables")
	position := row.Get(name + "Index")
	if !position.Exists() {
		return own
	}
	at, valid := c.Integer(position, 0, len(t.items)-1)
	if !valid {
		return own
	}
	t.used[at] = true
	return t.items[at]
}

// checkAllUsed reports an item that no row names, for which the loader refuses the index.
func (t *table) checkAllUsed(c *pack.Checker) {
	if unused := slices.Index(t.used, false); unused >= 0 {
		c.Report(pack.Blocking, c.Code, t.list, "only items that rows name", fmt.Sprintf("item %d besides", unused), c.Hint)
	}
}
