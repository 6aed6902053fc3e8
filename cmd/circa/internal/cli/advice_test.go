package cli

import "testing"

func TestACommandGivesOnlyAdviceThatItTakes(t *testing.T) {
	const message = `bad "a; Options.Fields"; give Options{Delimiter: ';'}; try Options{Format: "lines"} (a guess; see Options.Fields)`
	const both = `bad "a; Options.Fields"; give --delimiter ';'`
	for verb, want := range map[string]string{
		"distinct": both + "; try --format lines (a guess; see -f)",
		"merge":    both + "; try --format lines (a guess; see -f)",
		"svd":      both,
		"cut":      both,
	} {
		cmd, _, err := Root().Find([]string{verb})
		if got := forCommand(cmd, message); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", verb, got, err, want)
		}
	}
}
