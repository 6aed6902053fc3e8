package escape

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestKnownEscapes(t *testing.T) {
	const hostile = "é\x1b[2J\n\u009b\u202e\xff\""
	for _, c := range [][2]string{
		{Terminal(hostile), `é\x1b[2J\n\u009b\u202e\xff"`},
		{string(AppendJSON(nil, hostile)), `"é\u001b[2J\u000a\u009b\u202e\udcff\""`},
		{Shell([]string{"circa", "--eps=0.1", "a b", "$(x)'", ""}), `circa --eps=0.1 'a b' '$(x)'\''' ''`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func FuzzEscapes(f *testing.F) {
	f.Add("a\x00\"\\\u2028😀\ufffd")
	f.Add("\xc3")
	f.Fuzz(func(t *testing.T, text string) {
		if shown := Terminal(text); !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsControl) {
			t.Errorf("the terminal gets %q", shown)
		}
		var back string
		if err := json.Unmarshal(AppendJSON(nil, text), &back); err != nil || (utf8.ValidString(text) && back != text) {
			t.Errorf("JSON gives back %q, %v", back, err)
		}
	})
}
