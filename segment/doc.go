// Package segment cuts an image into regions that each look like one thing.
//
// Both methods work on a copy that is reduced to a bounded size, in CIE L*a*b* with alpha as a fourth
// channel and the contrast stretched to a standard. The boundaries are then placed again at full resolution.
// So the cost is a fixed part, and two passes over the pixels; the memory is a byte for each, and another for a picture.
//
// [Auto] groups the pixels into about 1,000 superpixels, joins neighbours in a similarity graph, and merges
// the most alike first: by the edge between them, their colours, their textures, and their distance in the
// graph's spectral embedding. [Pixels] is the classical spectral clustering of a graph of pixels.
//
// The certificate is that of package cluster, for the graph that the method used. It bounds how much lower the
// worst conductance of any partition could be. Whether the segments are the ones a person would draw, it cannot say.
package segment
