package hashing

import (
	"encoding/binary"

	"github.com/twmb/murmur3"
)

// Fingerprint turns a key into a number: the first word of MurmurHash3 x64-128, as in Apache
// DataSketches. Every summary starts from it, so a key that feeds several is read only once.
func Fingerprint(seed uint64, key []byte) uint64 {
	first, _ := murmur3.SeedSum128(seed, seed, key)
	return first
}

// FingerprintInt is the Fingerprint of an integer's 8 little-endian bytes. It differs from that
// of the integer's text.
func FingerprintInt(seed uint64, key int64) uint64 {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], uint64(key))
	return Fingerprint(seed, bytes[:])
}

// Element shortens a fingerprint to 61 bits, the size of key that the families handle fastest.
// That is safe for a fingerprint, whose bits are random, and not for a raw key.
func Element(fingerprint uint64) uint64 { return fingerprint >> 3 }

// Mix is a permutation of the 64-bit numbers in which every input bit affects every output bit
// (the finalizer of SplitMix64). Mix(fingerprint + salt) stands in for a further ideal hash.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
