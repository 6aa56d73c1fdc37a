// Package msdf draws outlines as multi-channel signed distance fields. The median of a field's three channels,
// filtered linearly, is the distance to the outline, and it keeps corners sharp at any magnification.
//
// Drawing has five steps:
//
//  1. Curves become short lines, called spans, on a fine integer grid (path.go).
//  2. Overlaps are merged, which leaves the steps that part the inside from the outside (union.go).
//  3. Steps are joined into contours of edges, and the edges between corners get channels (contour.go).
//  4. Each texel takes the distances to its nearest edges (field.go).
//  5. Texels that would filter badly are repaired (repair.go).
//
// The result is the same on every processor: the geometry is exact, and each floating-point product is converted,
// so that none is fused with a sum.
package msdf
