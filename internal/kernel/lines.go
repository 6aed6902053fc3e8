package kernel

import "bytes"

// AppendLineEnds appends the offset of each line feed in data, which must be shorter than 4 GiB.
func AppendLineEnds(ends []uint32, data []byte) []uint32 { return appendLineEnds(ends, data) }

func appendLineEndsGo(ends []uint32, data []byte, from int) []uint32 {
	for {
		length := bytes.IndexByte(data[from:], '\n')
		if length < 0 {
			return ends
		}
		ends, from = append(ends, uint32(from+length)), from+length+1
	}
}
