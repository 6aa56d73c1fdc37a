package source

// Next returns the index for another pass in this process. Cooks that outlast their pass may go on using x.
// After a pass that has seen the whole project, it leaves out the files that were not used.
func (x *Index) Next(sawWholeProject bool) *Index {
	x.mu.Lock()
	defer x.mu.Unlock()
	files := x.current()
	for i := 0; i < len(x.earlier) && !sawWholeProject; i++ {
		if _, replaced := x.added[x.earlier[i].path]; !replaced && !x.used[i].Load() {
			files = append(files, x.earlier[i])
		}
	}
	next := new(Index)
	next.reset(files)
	return next
}
