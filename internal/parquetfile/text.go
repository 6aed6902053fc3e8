package parquetfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/circa/circa/format/npy"
)

// Text returns the function that spells a column's values as an export to CSV would,
// or nil if they are strings or bytes, and so their own text.
func Text(columnType parquet.Type) func([]byte, parquet.Value) []byte {
	var logical format.LogicalTypeValue
	if described := columnType.LogicalType(); described != nil {
		logical = described.Value
	}
	switch logical := logical.(type) {
	case *format.IntType:
		if !logical.IsSigned {
			return appendUnsigned
		}
	case *format.DecimalType:
		// No real column comes near this scale; one that claims more is read as its integers.
		if scale := int(logical.Scale); scale >= 0 && scale <= 1000 {
			return func(out []byte, v parquet.Value) []byte { return appendDecimal(out, v, scale) }
		}
	case *format.Float16Type:
		return func(out []byte, v parquet.Value) []byte { return appendFloat(out, Half(v), 32) }
	case *format.DateType:
		return func(out []byte, v parquet.Value) []byte {
			return time.Unix(integerOf(v)*secondsPerDay, 0).UTC().AppendFormat(out, time.DateOnly)
		}
	case *format.TimestampType:
		return timeText(logical.Unit, timestampLayout)
	case *format.TimeType:
		return timeText(logical.Unit, "15:04:05.999999999")
	case *format.UUIDType:
		return func(out []byte, v parquet.Value) []byte {
			id := v.ByteArray()
			return fmt.Appendf(out, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		}
	}
	if columnType.Kind() == parquet.ByteArray {
		return nil
	}
	return appendPlain
}

const (
	secondsPerDay   = 24 * 60 * 60
	timestampLayout = "2006-01-02 15:04:05.999999999"
	// unixJulianDay is the Julian day of 1970-01-01, from which 96-bit timestamps are converted.
	unixJulianDay = 2440588
)

func integerOf(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func appendPlain(out []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(out, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(out, integerOf(v), 10)
	case parquet.Int96:
		words := v.Int96()
		return time.Unix((int64(words[2])-unixJulianDay)*secondsPerDay, words.Int64()).UTC().AppendFormat(out, timestampLayout)
	case parquet.Float:
		return appendFloat(out, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(out, v.Double(), 64)
	default:
		return append(out, v.ByteArray()...)
	}
}

// appendFloat spells a whole number as an integer, since columns of identifiers often become floats.
func appendFloat(out []byte, x float64, bits int) []byte {
	if size := math.Abs(x); size >= 1e-4 && size < 1e21 {
		return strconv.AppendFloat(out, x, 'f', -1, bits)
	}
	return strconv.AppendFloat(out, x, 'g', -1, bits)
}

func appendUnsigned(out []byte, v parquet.Value) []byte {
	if v.Kind() == parquet.Int32 {
		return strconv.AppendUint(out, uint64(v.Uint32()), 10)
	}
	return strconv.AppendUint(out, v.Uint64(), 10)
}

// Half returns the value of a 16-bit float.
func Half(v parquet.Value) float64 {
	return float64(npy.Float16(binary.LittleEndian.Uint16(v.ByteArray())))
}

// Unscaled returns the digits of a decimal.
func Unscaled(v parquet.Value) *big.Int {
	unscaled := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		unscaled.SetInt64(integerOf(v))
	} else if twos := v.ByteArray(); unscaled.SetBytes(twos).BitLen() == 8*len(twos) && len(twos) > 0 {
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twos))))
	}
	return unscaled
}

func appendDecimal(out []byte, v parquet.Value, scale int) []byte {
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return append(out, new(big.Rat).SetFrac(Unscaled(v), divisor).FloatString(scale)...)
}

func timeText(unit format.TimeUnit, layout string) func([]byte, parquet.Value) []byte {
	toTime := func(ticks int64) time.Time { return time.Unix(0, ticks) }
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		toTime = time.UnixMilli
	case *format.MicroSeconds:
		toTime = time.UnixMicro
	}
	return func(out []byte, v parquet.Value) []byte { return toTime(integerOf(v)).UTC().AppendFormat(out, layout) }
}
