// Package graph evaluates the declarations of a project, each once, in the order that their reads demand.
//
// Each declaration is a node. The driver's function evaluates it, by a look-up or by a cook, and reads other
// declarations through the node. Such a read waits for the node that makes the asset, and moves that node to the front
// of the queue. Meanwhile other nodes run.
//
// # Assets that nobody has declared
//
// Only running a script tells which assets it makes. A read of an unknown GUID therefore waits until some script makes
// it, or until the graph stalls, with every node finished or waiting. At a stall the graph guesses that the unknown
// things are absent, and lets their readers go on. If one of those things appears after all, its readers' results are
// withdrawn, with those of every node that read them, and are evaluated again. This time they wait for a known node.
//
// Guesses are made and checked only at stalls, and for all the waiting nodes at once. So no result depends on timing or
// on the number of cores.
//
// # Cycles
//
// A cycle is a ring of cooks that are really waiting for each other. Each of them gets an error that names the ring. A
// look-up in such a ring proves nothing, since it follows what an earlier cook read, so it is made to miss instead.
package graph
