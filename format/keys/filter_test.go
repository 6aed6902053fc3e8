package keys

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/circa/circa/format/source"
	"github.com/circa/circa/format/table"
	"github.com/circa/circa/format/times"
	"github.com/circa/circa/option"
)

// describe gives each row as group/key or group/value, then what was left out. An error takes the place of all that.
func describe(name, content string, options Options) string {
	reader, err := NewReader(options)
	if err != nil {
		return err.Error()
	}
	src, err := source.New(context.Background(), name, strings.NewReader(content))
	if err != nil {
		return err.Error()
	}
	defer src.Close()
	var (
		rows  []string
		total Batch
	)
	err = reader.Scan(src, func(b *Batch) error {
		rows = append(rows, rowsOf(b)...)
		total.Empty, total.Bad, total.Filtered, total.Rounded = total.Empty+b.Empty, total.Bad+b.Bad, total.Filtered+b.Filtered, total.Rounded || b.Rounded
		return nil
	})
	if err != nil {
		return err.Error()
	}
	for i, count := range []int64{total.Empty, total.Bad, total.Filtered} {
		if count > 0 {
			rows = append(rows, fmt.Sprint(count, []string{" empty", " bad", " filtered"}[i]))
		}
	}
	if total.Rounded {
		rows = append(rows, "rounded")
	}
	return strings.Join(rows, "|")
}

func rowsOf(b *Batch) (rows []string) {
	for i := range b.Keys.Len() {
		rows = append(rows, string(b.Keys.At(i)))
	}
	for _, x := range b.Values {
		if b.Times {
			rows = append(rows, time.UnixMicro(int64(x)).UTC().Format(time.RFC3339Nano))
		} else {
			rows = append(rows, strconv.FormatFloat(x, 'f', -1, 64))
		}
	}
	for i := range b.Groups.Len() {
		rows[i] = string(b.Groups.At(i)) + "/" + rows[i]
	}
	for i, weight := range b.Weights {
		rows[i] += fmt.Sprint("×", weight)
	}
	for _, column := range b.Columns {
		for i := range column.Keys.Len() {
			rows = append(rows, column.Name+"="+string(column.Keys.At(i)))
		}
	}
	return rows
}

// asking builds options from words such as "c=user", with "values", "each" and "skip" for the switches.
func asking(words ...string) (o Options) {
	for _, word := range words {
		switch name, value, _ := strings.Cut(word, "="); name {
		case "c":
			o.Columns = append(o.Columns, value)
		case "f":
			o.Fields = append(o.Fields, position(value)+1)
		case "by":
			o.By = append(o.By, value)
		case "if":
			o.Where = append(o.Where, value)
		case "weight":
			o.Weight = value
		case "tz":
			o.Tz = value
		case "format":
			o.Table.Format = value
		default:
			o.Values, o.EachColumn, o.Table.SkipBad = o.Values || word == "values", o.EachColumn || word == "each", o.Table.SkipBad || word == "skip"
		}
	}
	return o
}

type readCase struct {
	name, content string
	options       Options
	// want is all of describe's result, or a part of an error if it starts with "…".
	want string
}

func checkCases(t *testing.T, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		got := describe(c.name, c.content, c.options)
		if part, isPart := strings.CutPrefix(c.want, "…"); got != c.want && (!isPart || !strings.Contains(got, part)) {
			t.Errorf("%s with %+v:\n got %.300s\nwant %.300s", c.name, c.options.Selection, got, c.want)
		}
	}
}

func TestConditions(t *testing.T) {
	const (
		numbers = "k,n\na,9\nb,10.0\nc,\nd,NA\ne,-inf\nf,1e3\n"
		words   = "k,w\na,007\nb,7\nc,\nd,x y\n"
		days    = "k,t\na,2026-02-28T22:59:59Z\nb,2026-02-28T23:00:00Z\nc,2026-03-01 23:59:59.9\nd,1772406000\ne,\n"
		ids     = "k,id\na,9007199254740992\nb,9007199254740993\nc,9007199254740994\n"
	)
	checkCases(t, []readCase{
		{"a.csv", numbers, asking("c=k", "if=n>9"), "b|f|4 filtered"},
		{"a.csv", numbers, asking("c=k", "if= N != 10 "), "a|e|f|3 filtered"},
		{"a.csv", numbers, asking("c=k", "if=n>='9'", "if=2<1000"), "a|b|4 filtered"},
		{"a.csv", numbers, asking("c=k", `if=n=""`), "c|5 filtered"},
		{"a.csv", numbers, asking("if=n==10"), "b,10.0|5 filtered"},
		{"a.csv", numbers, asking("each", "if=n=10"), "k=b|n=10.0|5 filtered"},
		{"a.csv", "k;n\na;1,5\nb;1.200,25\nc;0,5\n", asking("c=k", "if=n>1.25"), "a|b|1 filtered"},
		{"a.csv", ids, asking("c=k", "if=id=9007199254740993"), "b|2 filtered"},
		{"a.csv", ids, asking("c=k", "if=id>9007199254740992"), "b|c|1 filtered"},
		{"a.csv", words, asking("c=k", `if=w="7"`), "b|3 filtered"},
		{"a.csv", words, asking("c=k", "if=w=7"), `…line 5: "x y" is not a number, so it cannot be tested for "w=7"; to compare it as text`},
		{"a.csv", words, asking("c=k", "if=w=7", "skip"), "a|b|1 bad|1 filtered"},
		{"a.csv", words, asking("c=k", "if=w=7", "if=w!~x"), "a|b|2 filtered"},
		{"a.csv", words, asking("c=k", "if=w!=x y"), "a|b|c|1 filtered"},
		{"a.csv", "k,w\na, x\nb,x\n", asking("c=k", "if=w=x"), "a|b"},
		{"a.csv", "k,w\na, x\nb,x\n", asking("c=k", "if=w=' x'"), "a|1 filtered"},
		{"a.csv", words, asking("c=k", "if=w<x"), "a|b|2 filtered"},
		{"a.csv", words, asking("c=k", `if=w~^\d$|Y`), "b|3 filtered"},
		{"a.csv", days, asking("c=k", "if=t=2026-03-01", "tz=Europe/Paris"), "b|c|3 filtered"},
		{"a.csv", days, asking("c=k", "if=t<='2026-03-01'", "tz=Europe/Paris"), "a|b|c|2 filtered"},
		{"a.csv", days, asking("c=k", "if=t>2026-03-01", "tz=Europe/Paris"), "d|4 filtered"},
		{"a.csv", days, asking("c=k", "if=t!=2026-03"), "a|b|3 filtered"},
		{"a.csv", days, asking("c=k", "if=t<2026-03-01T00:00:00+01:00"), "a|4 filtered"},
		{"a.csv", words, asking("c=k", "if=w>2026-03-01"), `…line 2: "007" is not a time`},
		{"a.csv", words, asking("c=k", "if=x>1"), `…there is no column "x"; the columns are "k", "w"`},
		{"a.csv", "k,a>b\nx,1\ny,2\n", asking("c=k", `if="a>b">1`), "y|1 filtered"},
		{"a.txt", "a 1\nb 2\nc\n", asking("if=2>1"), "b 2|2 filtered"},
		{"a.txt", "a 1\nb 2\n", asking("f=1", "if=2>1", "weight=2"), "b×2|1 filtered"},
		{"a.jsonl", `{"k":"a","o":{"n":1}}` + "\n" + `{"k":"b","o":{"n":"2"}}` + "\n" + `{"k":"c","o":null}`, asking("c=k", "if=o.n>1"), "b|2 filtered"},
		{"a.jsonl", `{"n":1}` + "\n" + `{"n":null}`, asking("if=n!=null"), `{"n":1}|1 filtered`},
		{"a.jsonl", `{"m":0,"n":1}` + "\n" + `{"n":2,"o":{"k":"b"}}`, asking("each", "if=n>1"), "n=2|o.k=b|1 filtered"},
		{"a.jsonl", `{"n":1}`, asking("if=m=1"), `…no record has the field "m"`},
		{"a.log", webLog, asking("c=status", "if=ip=::1"), "408|1 filtered"},
		{"a.log", webLog, asking("c=status", "if=referer!=-"), "200|1 filtered"},
		{"a.log", webLog, asking("c=status", "if=agent!~Agent", "if=time>2025-10-10T20:55:36Z"), "408|1 filtered"},
	})
}

func TestRowsWithNoValueGetANotice(t *testing.T) {
	reader, _ := NewReader(asking("c=k", "if=n>1", "if=k!=c"))
	src, _ := source.New(t.Context(), "a.csv", strings.NewReader("k,n\na,-\nb,0\nc,\n"))
	err := reader.Scan(src, func(*Batch) error { return nil })
	if want := "a.csv: rows filtered out for having no value to compare: 1"; err != nil || !slices.Contains(reader.Notices, want) {
		t.Errorf("got %q, %v", reader.Notices, err)
	}
}

func TestMalformedConditions(t *testing.T) {
	for text, want := range map[string]string{
		"status": "must be a column", ">5": "must be a column", "a!5": "must be a column", "a>": "has no value", "a=>5": "unknown operator",
		"a~(": "regular expression", "a>1 and b<2": "seems to be two", "a='x' OR a='y'": "seems to be two", "a='x": "quote", "a>1,5": "comma",
		"a>500ms": "neither a number nor a time", "a=2026-02-30": "bad time", "a>01/03/2026": "day first", "a>1e999": "too large",
	} {
		_, err := NewReader(asking("if=" + text))
		if fault, ok := errors.AsType[*option.Error](err); !ok || fault.Names[0] != "Where" || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestCanonicalWhere(t *testing.T) {
	for want, spellings := range map[string][][]string{
		"a=x|status>=500":        {{"status >= 5e2", "a == 'x'"}, {"a=x", `"status">=500.0`, "status>='500'"}},
		`a="007"|a=7`:            {{"a=007", "a='007'", "a=7.0"}},
		"a!=0":                   {{"a<>-0"}},
		"a=9007199254740993":     {{"a=+09007199254740993.0"}},
		"t<2026-03-01T13:00:00Z": {{"t<2026-03-01 14:00+01"}},
		`"a=b"~" x"|c=""|d="~x"`: {{"'a=b' =~ ' x'", "c=''", "d= ~x"}},
	} {
		for _, where := range append(spellings, strings.Split(want, "|")) {
			if got, err := CanonicalWhere(where); err != nil || strings.Join(got, "|") != want {
				t.Errorf("%q is %q, %v", where, got, err)
			}
		}
	}
}

func FuzzCanonicalWhere(f *testing.F) {
	for _, text := range []string{"a>=5", `'a b'!~"x""y"`, "t<2026-W09", "n=12345678901234567890.5"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parseCondition(text)
		if err != nil {
			return
		}
		again, err := parseCondition(c.String())
		if err != nil || again.String() != c.String() || again.column != c.column || again.as != c.as || again.number != c.number || again.period != c.period {
			t.Errorf("%q is %q, and then %+v, %v", text, c.String(), again, err)
		}
	})
}

func TestLongIntegersCompareExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		centre := new(big.Int).Exp(big.NewInt(10), big.NewInt(15+random.Int64N(12)), nil)
		centre.Mul(centre, big.NewInt(random.Int64N(41)-20))
		near := func() *big.Int { return new(big.Int).Add(centre, big.NewInt(random.Int64N(7)-3)) }
		value, content, want := near(), "", []string{}
		for range 8 {
			cell := near()
			if content += cell.String() + "\n"; cell.Cmp(value) <= 0 {
				want = append(want, cell.String())
			}
		}
		if len(want) < 8 {
			want = append(want, fmt.Sprint(8-len(want), " filtered"))
		}
		checkCases(t, []readCase{{"a.txt", content, asking("if=1<=" + value.String()), strings.Join(want, "|")}})
	}
}

func TestBuckets(t *testing.T) {
	const night = "k,t\na,2026-11-01T05:30:00Z\nb,2026-11-01T06:30:00Z\nc,\n"
	checkCases(t, []readCase{
		{"a.csv", night, asking("c=k", "by=t:hour", "tz=America/New_York"), "2026-11-01T01:00:00-04:00/a|2026-11-01T01:00:00-05:00/b|/c"},
		{"a.csv", night, asking("c=k", "by=t:week", "by=k", "by=2:month"), "2026-W44,a,2026-11/a|2026-W44,b,2026-11/b|,c,/c"},
		{"a.csv", night, asking("c=t", "by=k:day"), `…line 2: column "k": "a" is not a time`},
		{"a.csv", night, asking("c=k", "by=t:decade"), `…the units are minute, hour, day, week, month, year`},
		{"a.csv", night, asking("c=k", "tz=Paris"), `…"Paris" is not a time zone`},
		{"a.csv", "k,a,a:day\nx,2026-03-01,own\n", asking("c=k", "by=a:day", "by=a:month"), "own,2026-03/x"},
		{"a.jsonl", `{"k":"x","a":"2026-03-01","a:day":"own"}`, asking("c=k", "by=a:day", "by=a:month"), "own,2026-03/x"},
		{"a.csv", "5,2026-03-01\n6,2026-03-02\n", asking("c=1", "by=2:day"), "2026-03-01/5|2026-03-02/6"},
		{"a.txt", "x 1772373900\n", asking("f=1", "by=2:day"), "2026-03-01/x"},
		{"a.txt", "x 2026030114\ny 2026030115\n", asking("f=1", "by=2:day"), "…could be a date with its hour"},
		{"a.txt", "x 2026030114\ny 2026030199\n", asking("f=1", "by=2:day"), "2034-03-15/x|2034-03-15/y"},
		{"a.log", webLog, asking("c=status", "by=time:minute"), "2025-10-10T20:55:00Z/200|2025-10-10T20:55:00Z/408"},
		{"a.log", webLog, asking("f=1", "by=4:day", "format=lines", "skip"), "2 bad"},
	})
}

func TestSplitGroupUndoesJoinGroup(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(7, 8)), []string{"", "a", ",", `"`, "\n", " "}
	for range 2000 {
		cells := make([]string, 1+random.IntN(3))
		for i := range cells {
			cells[i] = parts[random.IntN(6)] + parts[random.IntN(6)] + parts[random.IntN(6)]
		}
		if name := JoinGroup(cells); !slices.Equal(SplitGroup(name, len(cells)), cells) || len(cells) > 1 && SplitGroup(name, len(cells)+1) != nil {
			t.Fatalf("%q is %q, and then %q", cells, name, SplitGroup(name, len(cells)))
		}
	}
}

func TestValues(t *testing.T) {
	// These fill several chunks, so that some begin with a stray.
	numbers, strays := strings.Repeat("1\n", 150_000), strings.Repeat("2026-03-01\n", 50_000)
	checkCases(t, []readCase{
		{"a.txt", "-1.5\n\n-0\nNaN\n-\n 2e3 \n0.10000000000000001\n9007199254740992\n", asking("values"), "-1.5|0|2000|0.1|9007199254740992|3 empty"},
		{"a.txt", "9007199254740993\n", asking("values"), "9007199254740992|rounded"},
		{"a.txt", "1772373900.123456789\n", asking("values"), "1772373900.1234567|rounded"},
		{"a.txt", "1e-400\n", asking("values"), "0|rounded"},
		{"a.txt", "1\nfast\n", asking("values"), `…line 2: "fast" is not a number or a time`},
		{"a.txt", "1\ninf\n", asking("values"), `…line 2: "inf" is infinite`},
		{"a.txt", "1,234\n", asking("values"), "…could have a decimal mark or a thousands separator"},
		{"a.txt", "1,5\n2.5\n", asking("values"), "…both decimal points and decimal commas"},
		{"a.txt", "1,234\n", Options{Values: true, Table: table.Options{Decimal: ','}}, "1.234"},
		{"a.csv", "g;n\na;1,5\nb;\nc;1.000,5\n", asking("values", "c=n", "by=g"), "a/1.5|c/1000.5|1 empty"},
		{"a.csv", "n\n1\n2\n", asking("values"), "1|2"},
		{"a.csv", "g,n\na,1\n", asking("values"), "…the values are a single column, and the table has 2"},
		{"a.csv", "t,n\nx,1\n2026-03-01,2\n", asking("values", "c=n", "by=t:day", "skip"), "2026-03-01/2|1 bad"},
		{"a.txt", "2026-03-01\n2026-03-01T00:00:00.000001Z\n9999-12-31T23:59:59Z\n", asking("values", "tz=+01:00"), "2026-02-28T23:00:00Z|2026-03-01T00:00:00.000001Z|9999-12-31T23:59:59Z"},
		{"a.txt", "2026-03-01T00:00:00.000001001Z\n", asking("values"), "2026-03-01T00:00:00.000001Z|rounded"},
		{"a.txt", "01/03/2026\n", asking("values"), "…day first"},
		{"a.txt", "2026-03-01\n20260301\n", asking("values"), "…line 2: the column has both numbers and times"},
		{"a.txt", "a 2026-03-01 1\nb 7 2\nc 2026-03-02 3\n", asking("values", "f=2", "by=1", "weight=3", "skip"), "a/2026-03-01T00:00:00Z×1|c/2026-03-02T00:00:00Z×3|1 bad"},
		{"a.txt", numbers + strays + "2\n", asking("values", "skip"), strings.ReplaceAll(numbers, "\n", "|") + "2|50000 bad"},
		{"a.txt", numbers[:256<<10] + strays, asking("values"), "…has both numbers and times"},
		{"a.jsonl", `{"n":1.5}` + "\n" + `{"n":null}` + "\n" + `{"n":true}`, asking("values", "c=n", "skip"), "1.5|1 empty|1 bad"},
		{"a.log", webLog, asking("values", "c=time"), "2025-10-10T20:55:36Z|2025-10-10T20:55:37Z"},
	})
}

func timeOf(nanos int64) times.Time { return times.Of(time.Unix(0, nanos)) }

// A value that is not said to be rounded prints as its cell, or as a float in full; one that is has the cell between its neighbours.
func TestRoundingIsOwnedUpTo(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for range 5000 {
		digits := strconv.FormatUint(random.Uint64()>>random.IntN(20), 10)
		text := digits + "e-" + strconv.Itoa(random.IntN(2)*random.IntN(25))
		exact, _ := new(big.Rat).SetString(text)
		x, _ := exact.Float64()
		shortest, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
		full, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', len(strings.TrimRight(digits, "0"))-1, 64))
		if kept := shortest.Cmp(exact) == 0 || full.Cmp(exact) == 0 && x <= exactIntegers; isRounded([]byte(text), x) == kept && (!kept || x <= exactIntegers) {
			t.Fatalf("%s is %v, and rounded is %v", text, x, kept)
		}
		nanos := random.Int64() >> random.IntN(63) * int64(1-2*random.IntN(2))
		got, want := microseconds(timeOf(nanos)), big.NewRat(nanos, 1000)
		side := func(towards float64) int {
			return want.Cmp(new(big.Rat).SetFloat64(math.Nextafter(got.value, towards)))
		}
		if side(math.Inf(-1)) <= 0 || side(math.Inf(1)) >= 0 || !got.rounded && side(got.value) != 0 || microseconds(timeOf(nanos+1)).value < got.value {
			t.Fatalf("%d ns is %+v", nanos, got)
		}
	}
}

func TestColumnsInThePath(t *testing.T) {
	type row struct {
		K string `parquet:"k"`
	}
	const folder = "logs/dt=2026-03-01/k=outer/n=07/"
	for name, content := range map[string]string{"a.csv": "k\nx\ny\n", "a.jsonl": `{"k":"x"}` + "\n" + `{"k":"y"}`, "a.parquet": parquetOf(t, []row{{"x"}, {"y"}})} {
		checkCases(t, []readCase{
			{folder + name, content, asking("c=k", "by=dt:week", "by=n"), "2026-W09,07/x|2026-W09,07/y"},
			{folder + name, content, asking("c=dt"), "2026-03-01|2026-03-01"},
			{folder + name, content, asking("each", "c=dt", "c=k", "if=k=y"), "dt=2026-03-01|k=y|1 filtered"},
			{folder + name, content, asking("c=k", "c=n", "if=dt=2026-03", "if=k=y"), "y,07|1 filtered"},
			{folder + name, content, asking("c=n", "values", "if=n<7"), "2 filtered"},
			{folder + name, content, asking("c=n", "values"), "7|7"},
		})
	}
	checkCases(t, []readCase{
		{folder + "a.csv", "k\nx\n", Options{}, "x"},
		{"page=9/a.log", webLog, asking("c=page"), "/a b|1 empty"},
		{folder + "a.csv", "k\nx\n", asking("c=day"), `…the columns are "k"; its path gives "dt", "k", "n"`},
		{folder + "a.csv", "k,k\nx,y\n", asking("c=k"), "…both named"},
		{folder + "a.csv", "5,6\n7,8\n", asking("c=1", "by=dt"), "2026-03-01/5|2026-03-01/7"},
		{folder + "a.txt", "x, y\nz\n", asking("by=dt"), "2026-03-01/x, y|2026-03-01/z"},
		{folder + "a.txt", "x, y\nz\n", asking("c=dt", "format=lines"), "2026-03-01|2026-03-01"},
		{folder + "a.log", webLog, asking("c=status", "by=dt", "if=status>200"), "2026-03-01/408|1 filtered"},
	})
}

func TestParquetTimesAndNumbers(t *testing.T) {
	type row struct {
		Instant time.Time        `parquet:"instant,timestamp(nanosecond)"`
		Wall    int64            `parquet:"wall,timestamp(millisecond:local)"`
		Day     int32            `parquet:"day,date"`
		Old     deprecated.Int96 `parquet:"old"`
		Epoch   int64            `parquet:"epoch"`
		ID      uint64           `parquet:"id"`
		Small   float32          `parquet:"small"`
		Price   int64            `parquet:"price,decimal(3:10)"`
		Real    *float64         `parquet:"real,optional"`
	}
	at := time.Date(2026, 3, 1, 2, 0, 0, 1, time.UTC)
	const twoHours = 2 * uint64(time.Hour)
	r := row{at, at.UnixMilli(), int32(at.Unix() / 86400), deprecated.Int96{uint32(twoHours & math.MaxUint32), uint32(twoHours >> 32), 2461101}, at.Unix(), 1<<63 + 1, 0.1, 1500, nil}
	other := r
	other.ID, other.Real = 1<<63, new(math.NaN())
	file := parquetOf(t, []row{r, other})
	checkCases(t, []readCase{
		{"a.parquet", file, asking("c=day", "if=id>9223372036854775808", "by=instant:day", "by=wall:day", "by=day:day", "by=old:day", "by=epoch:day", "tz=America/New_York"),
			"2026-02-28,2026-03-01,2026-03-01,2026-02-28,2026-02-28/2026-03-01|1 filtered"},
		{"a.parquet", file, asking("c=small", "values", "if=small=0.1", "if=price=1.5", "if=day~^2026-03", `if=epoch="1772330400"`), "0.1|0.1"},
		{"a.parquet", file, asking("c=real", "values"), "2 empty"},
		{"a.parquet", file, asking("c=id", "values"), "9223372036854776000|9223372036854776000|rounded"},
		{"a.parquet", file, asking("c=instant", "values"), "2026-03-01T02:00:00Z|2026-03-01T02:00:00Z|rounded"},
		{"a.parquet", file, asking("c=id", "if=day>5"), `…row 1: "2026-03-01" is not a number`},
	})
}

func TestOneParquetColumnByValue(t *testing.T) {
	type row struct{ X float64 }
	options := Options{Selection: Selection{Columns: []string{"X"}}, ByValue: true}
	checkCases(t, []readCase{{"a.parquet", parquetOf(t, []row{{1.5}, {20}}), options, describe("a.csv", "X\n1.50\n2e1\n", options)}})
}

type request struct {
	Time    time.Time `parquet:"time,timestamp(millisecond)"`
	Path    string    `parquet:"path,dict"`
	Status  int32     `parquet:"status"`
	Latency *float64  `parquet:"latency,optional"`
}

// requestFiles returns random rows around a change of New York's clocks, and a file of them in each format.
func requestFiles(t testing.TB, count int) (rows []request, files map[string]string) {
	random := rand.New(rand.NewPCG(11, 12))
	var csv, json strings.Builder
	csv.WriteString("time,path,status,latency\n")
	for range count {
		r := request{time.UnixMilli(1793400000e3 + random.Int64N(3*86400e3)).UTC(), fmt.Sprint("/p", random.IntN(20)), int32(200 + 100*random.IntN(4)), nil}
		latency := ""
		if random.IntN(10) > 0 {
			r.Latency = new(math.Round(1e5*random.NormFloat64()) / 1000)
			latency = fmt.Sprint(*r.Latency)
		}
		rows = append(rows, r)
		fmt.Fprintf(&csv, "%s,%s,%d,%s\n", r.Time.Format(time.RFC3339Nano), r.Path, r.Status, latency)
		fmt.Fprintf(&json, `{"time":%d,"path":%q,"status":%d,"latency":%s}`+"\n", r.Time.UnixMilli(), r.Path, r.Status, cmp.Or(latency, "null"))
	}
	return rows, map[string]string{"a.csv": csv.String(), "a.jsonl": json.String(), "a.parquet": parquetOf(t, rows), "groups.parquet": parquetOf(t, rows, parquet.MaxRowsPerRowGroup(1000))}
}

func TestEveryFormatAgreesWithBruteForce(t *testing.T) {
	rows, files := requestFiles(t, 12_000)
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	var (
		want            []string
		empty, filtered int
	)
	for _, r := range rows {
		switch local := r.Time.In(zone); {
		case r.Status < 400 || local.Format(time.DateOnly) > "2026-11-01" || strings.HasSuffix(r.Path, "7"):
			filtered++
		case r.Latency == nil:
			empty++
		default:
			want = append(want, fmt.Sprintf("%s,%s/%v", local.Format("2006-01-02T15:00:00Z07:00"), r.Path, *r.Latency+0))
		}
	}
	options := asking("values", "c=latency", "by=time:hour", "by=path", "if=status>=400", "if=time<=2026-11-01", "if=path!~7$", "tz=America/New_York")
	for name, content := range files {
		checkCases(t, []readCase{{name, content, options, fmt.Sprintf("%s|%d empty|%d filtered", strings.Join(want, "|"), empty, filtered)}})
	}
}

func BenchmarkRequests(b *testing.B) {
	const count = 200_000
	_, files := requestFiles(b, count)
	for job, options := range map[string]Options{
		"keys": asking("c=path"), "values": asking("values", "c=latency", "by=path"), "days": asking("c=path", "by=time:day", "if=status>=500"),
	} {
		for _, name := range []string{"a.csv", "a.jsonl", "a.parquet"} {
			b.Run(job+"/"+name, func(b *testing.B) {
				for b.Loop() {
					reader, _ := NewReader(options)
					src, _ := source.New(b.Context(), name, strings.NewReader(files[name]))
					if err := errors.Join(reader.Scan(src, func(*Batch) error { return nil }), src.Close()); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/count, "ns/row")
			})
		}
	}
}
