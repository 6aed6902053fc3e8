//go:build purego || !amd64

package kernel

func appendFieldEnds(ends []uint32, data []byte, delimiter byte) []uint32 {
	return appendFieldEndsGo(ends, data, 0, delimiter)
}

func murmur(hashes []uint64, data []byte, spans []Span, seed uint64) {
	murmurGo(hashes, data, spans, seed)
}

func skipMembers([]Member, []byte, int) int { return 0 }
