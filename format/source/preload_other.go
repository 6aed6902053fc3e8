//go:build !linux

package source

// Preload maps the pages of bytes that Map returned, from an offset on, where the system takes such advice.
func Preload([]byte, int) {}
