package cache

import "github.com/packcook/packcook/ddc"

// BeginPass starts one pass of a driver that makes many. It gives a cache that has had a problem another chance.
func (c *Cache) BeginPass() {
	c.idle.Store(false)
	if c.store != nil {
		c.health.recheck(&c.probes, c.probeStore, func() { c.unwritable.Store(false) })
	}
	if c.remote != nil {
		c.remote.beginPass()
	}
	if c.outbox != nil {
		c.outbox.sendOwed(false)
	}
}

// probeStore goes through all the steps of a write, with no entry.
func (c *Cache) probeStore() error {
	defer c.leaveIfIdle()
	_, err := c.store.Write()
	return err
}

// EndPass follows each BeginPass. If the pass has added to the build cache, it brings that within a limit, as Trim
// does. In any case it ends the use of the build cache, which would otherwise keep every process from trimming it.
func (c *Cache) EndPass(limit int64, inUse func() []ddc.Key) {
	c.idle.Store(true)
	if c.outbox != nil {
		c.outbox.sendUnflushed()
	}
	if c.grown.Swap(false) {
		c.Trim(limit, inUse())
	}
	c.leaveIfIdle()
}

// leaveIfIdle ends a use of the build cache that no EndPass will end, such as that of a cook which outlasts its pass.
func (c *Cache) leaveIfIdle() {
	if c.store != nil && c.idle.Load() {
		_ = c.store.Close() // The lock is released even after an error.
	}
}
