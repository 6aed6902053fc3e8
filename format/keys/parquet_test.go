package keys

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
)

func parquetOf[T any](t testing.TB, rows []T, options ...parquet.WriterOption) string {
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestParquetValuesAreSpeltAsText(t *testing.T) {
	type row struct {
		Signed   int32     `parquet:"signed"`
		Unsigned uint64    `parquet:"unsigned"`
		Real     float64   `parquet:"real"`
		Flag     bool      `parquet:"flag"`
		Price    int64     `parquet:"price,decimal(2:10)"`
		Wide     [2]byte   `parquet:"wide,decimal(1:4)"`
		Day      int32     `parquet:"day,date"`
		At       time.Time `parquet:"at,timestamp(microsecond)"`
		ID       [16]byte  `parquet:"id,uuid"`
		User     struct {
			Name *string `parquet:"name,optional"`
		} `parquet:"user"`
		Tags []string `parquet:"tags,list"`
	}
	r := row{Signed: -7, Unsigned: math.MaxUint64, Real: 12e6, Flag: true, Price: -5, Wide: [2]byte{0xff, 0xf1}, Day: 365, At: time.UnixMilli(1500), ID: [16]byte{15: 1}}
	named := r
	named.User.Name = new("ann")
	file := parquetOf(t, []row{r, named})

	got, err := read("a.parquet", file, columns("signed", "unsigned", "real", "flag", "price", "wide", "day", "at", "id"))
	if want := "-7,18446744073709551615,12000000,true,-0.05,-1.5,1971-01-01,1970-01-01 00:00:01.5,00000000-0000-0000-0000-000000000001"; got != want+"|"+want {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := read("a.parquet", file, columns("user.name")); got != "ann|(1 empty, 0 bad)" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, options := range []Options{{}, columns("tags")} {
		if _, err := read("a.parquet", file, options); err == nil || !strings.Contains(err.Error(), `lists and maps cannot be keys: "tags"`) {
			t.Errorf("got %v", err)
		}
	}
}

type parquetEvent struct {
	Key    string `parquet:"key,dict,snappy"`
	Weight int64  `parquet:"weight,zstd"`
}

func TestParquetAcrossPagesAndRowGroupsReadsAsItsCSV(t *testing.T) {
	rows, text := make([]parquetEvent, 20000), []byte("key,weight\n")
	for i := range rows {
		rows[i] = parquetEvent{fmt.Sprint("k", i%977), int64(i - 50)}
		text = fmt.Appendf(text, "%s,%d\n", rows[i].Key, rows[i].Weight)
	}
	file, options := parquetOf(t, rows, parquet.MaxRowsPerRowGroup(9000), parquet.PageBufferSize(1000)), selecting(Selection{Weight: "weight"})
	got, err := read("a.parquet", file, options)
	if want, _ := read("a.csv", string(text), options); err != nil || got != want || want == "" {
		t.Errorf("the keys differ: %v", err)
	}
}

func TestParquetStringsReadAlikeInEveryEncoding(t *testing.T) {
	type row struct {
		Plain *string `parquet:"plain,optional,plain"`
		Dict  *string `parquet:"dict,optional,dict"`
		Delta string  `parquet:"delta,delta"`
		One   int32   `parquet:"one"`
		Index int64   `parquet:"__index_level_0__"`
	}
	rows, text := make([]row, 12000), []byte("plain,dict,delta,one\n")
	for i := range rows {
		key := fmt.Sprint("key-", i*i%100003)[:i%6]
		if i < 9000 && i%6 > 0 {
			key = fmt.Sprint("key-", i)
		}
		if rows[i] = (row{Delta: key, One: 1, Index: int64(i)}); key != "" || i%12 == 0 {
			rows[i].Plain, rows[i].Dict = &key, &key
		}
		text = fmt.Appendf(text, "%s,%s,%s,1\n", key, key, key)
	}
	file := parquetOf(t, rows, parquet.MaxRowsPerRowGroup(9000), parquet.PageBufferSize(3000))
	for _, options := range []Options{{}, columns("plain"), columns("dict"), columns("delta"), columns("dict", "one")} {
		got, err := read("a.parquet", file, options)
		if want, _ := read("a.csv", string(text), options); err != nil || got != want || want == "" {
			t.Errorf("%v: the keys differ: %v", options.Columns, err)
		}
	}
}

func TestDamagedParquetIsAnErrorAndNeverFewerRows(t *testing.T) {
	file := parquetOf(t, []parquetEvent{{"a", 1}, {"b", 2}})
	for _, damaged := range []string{file[:len(file)/2], file[:10] + strings.Repeat("\xff", 30) + file[40:]} {
		if got, err := read("a.parquet", damaged, Options{}); err == nil {
			t.Errorf("got %q", got)
		}
	}
}
