// Package cluster partitions graphs and points, and says how good a partition is.
package cluster
