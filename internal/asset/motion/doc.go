// Package motion works on the keys of clips. Above all, it makes them fewer and shorter within a bound on what shows:
// how far any vertex strays from its true place, at any time.
//
// A tolerance on the keys themselves cannot give that bound, because a small turn of a hip moves a sword's tip far, and
// the errors of a chain of joints add up. So a Rig knows how far the vertices of each node reach, and Reduce measures.
// It goes from parents to children, and keeps a change of a curve only if all that hangs from its node stays close
// enough, under the parents as they were reduced.
//
// Results have the same bits on every processor, as those of package geometry do.
package motion
