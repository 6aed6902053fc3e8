package hashing

import (
	"encoding/binary"
	"math/bits"
)

// Fingerprint turns a key into a number: the first word of MurmurHash3 x64-128, as in Apache
// DataSketches. Every summary starts from it, so a key that feeds several is read only once.
//
// The usual code branches on the key's length, and on keys of mixed lengths spends more time on
// wrong guesses than on hashing. This takes the same path for every length from 8 to 31.
func Fingerprint(seed uint64, key []byte) uint64 {
	length := uint64(len(key))
	if length < 8 {
		return finish(seed^scrambleLow(loadShort(key)), seed, length)
	}
	h1, h2, last := seed, seed, length-8
	// A load that would pass the end of the key is moved back, and its surplus bytes shifted out.
	load := func(at uint64) uint64 { return binary.LittleEndian.Uint64(key[at:]) }
	at := uint64(0)
	for ; length-at >= 32; at += 16 {
		h1, h2 = mixBlock(h1, h2, load(at), load(at+8))
	}
	// The last whole block is always mixed, and the outcome kept if there is such a block.
	with1, with2 := mixBlock(h1, h2, load(at), load(lesser(at+8, last)))
	keep := -((length - at) >> 4)
	h1, h2 = h1^(h1^with1)&keep, h2^(h2^with2)&keep

	tail := length &^ 15
	lowAt := lesser(tail, last)
	low, high := load(lowAt)>>(8*(tail-lowAt)), load(last)>>(8*(tail+8-last))
	return finish(h1^scrambleLow(low), h2^scrambleHigh(high), length)
}

// lesser is min for numbers below 2⁶³. The compiler makes a branch of a min that is used as an index.
func lesser(a, b uint64) uint64 { return b + (a-b)&uint64(int64(a-b)>>63) }

// loadShort reads fewer than 8 bytes, with loads that overlap.
func loadShort(key []byte) uint64 {
	n := len(key)
	switch {
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32(key)) | uint64(binary.LittleEndian.Uint32(key[n-4:]))<<(8*(n-4))
	case n > 0:
		return uint64(key[0]) | uint64(key[n/2])<<(8*(n/2)) | uint64(key[n-1])<<(8*(n-1))
	}
	return 0
}

const (
	murmurC1 = 0x87c37b91114253d5
	murmurC2 = 0x4cf5ad432745937f
)

func scrambleLow(word uint64) uint64  { return bits.RotateLeft64(word*murmurC1, 31) * murmurC2 }
func scrambleHigh(word uint64) uint64 { return bits.RotateLeft64(word*murmurC2, 33) * murmurC1 }

func mixBlock(h1, h2, low, high uint64) (uint64, uint64) {
	h1 = (bits.RotateLeft64(h1^scrambleLow(low), 27)+h2)*5 + 0x52dce729
	return h1, (bits.RotateLeft64(h2^scrambleHigh(high), 31)+h1)*5 + 0x38495ab5
}

func finish(h1, h2, length uint64) uint64 {
	h2 ^= length
	h1 = (h1 ^ length) + h2
	return avalanche(h1) + avalanche(h1+h2)
}

func avalanche(x uint64) uint64 {
	x = (x ^ x>>33) * 0xff51afd7ed558ccd
	x = (x ^ x>>33) * 0xc4ceb9fe1a85ec53
	return x ^ x>>33
}

// FingerprintInt is the Fingerprint of an integer's 8 little-endian bytes. It differs from that
// of the integer's text.
func FingerprintInt(seed uint64, key int64) uint64 {
	return finish(seed^scrambleLow(uint64(key)), seed, 8)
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
