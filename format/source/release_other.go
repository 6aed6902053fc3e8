//go:build !unix

package source

// Release gives back the memory of bytes that Map returned, where the system takes such advice.
func Release([]byte) {}
