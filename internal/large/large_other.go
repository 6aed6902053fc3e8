//go:build !linux

package large

func adviseHuge(_, _ uintptr) {}
