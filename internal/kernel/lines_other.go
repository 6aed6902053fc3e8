//go:build purego || !amd64

package kernel

func appendLineEnds(ends []uint32, data []byte) []uint32 { return appendLineEndsGo(ends, data, 0) }
