//go:build purego || !amd64

package kernel

func appendLineEnds(ends []uint32, data []byte) []uint32 { return appendLineEndsGo(ends, data, 0) }

func murmur(hashes []uint64, data []byte, spans []Span, seed uint64) {
	murmurGo(hashes, data, spans, seed)
}
