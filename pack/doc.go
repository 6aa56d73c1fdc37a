// Package pack holds the formats that packcook reads and writes: GUIDs,
// declarations, Pack v2 bodies, receipts, manifests and diagnostics. It does no
// I/O and knows no asset kind.
package pack
