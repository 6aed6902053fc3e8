package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// epsFlag adds --eps, which lies strictly between 0 and 1. Its default is what value holds.
func epsFlag(cmd *cobra.Command, value *float64, usage string) {
	cmd.Flags().Var(&fraction{value}, "eps", usage)
}

// positiveFlag adds a flag, such as -k, that is a whole number from 1. Its default is what value holds.
func positiveFlag(cmd *cobra.Command, value *int, name, shorthand, usage string) {
	const exactInFloat = min(1<<53-1, math.MaxInt)
	cmd.Flags().VarP(&whole{value, 1, exactInFloat}, name, shorthand, usage)
}

// choiceFlag adds a flag, such as --method, that is one of a few words. Its default is what value holds.
func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, choices ...T) {
	c := &choice[T]{value: value}
	for _, word := range choices {
		c.words = append(c.words, string(word))
	}
	cmd.Flags().Var(c, name, usage+": "+oneOf(c.words))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
}

// oneOf returns "a, b or c".
func oneOf(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

type fraction struct{ value *float64 }

func (f *fraction) Type() string   { return "float64" }
func (f *fraction) String() string { return strconv.FormatFloat(*f.value, 'g', -1, 64) }
func (f *fraction) Set(text string) (err error) {
	if *f.value, err = strconv.ParseFloat(text, 64); err != nil || !(*f.value > 0 && *f.value < 1) {
		return errors.New("it must be a number between 0 and 1")
	}
	return nil
}

type whole struct {
	value       *int
	least, most int
}

func (w *whole) Type() string   { return "int" }
func (w *whole) String() string { return strconv.Itoa(*w.value) }

// Set also takes 1e6.
func (w *whole) Set(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || x != math.Trunc(x) || x < float64(w.least):
		return fmt.Errorf("it must be a whole number, at least %d", w.least)
	case x > float64(w.most):
		return fmt.Errorf("it must be at most %d", w.most)
	}
	*w.value = int(x)
	return nil
}

type choice[T ~string] struct {
	value *T
	words []string
}

func (c *choice[T]) Type() string   { return "name" }
func (c *choice[T]) String() string { return string(*c.value) }
func (c *choice[T]) Set(text string) error {
	if text = strings.ToLower(text); !slices.Contains(c.words, text) {
		return fmt.Errorf("it must be %s", oneOf(c.words))
	}
	*c.value = T(text)
	return nil
}

func (c *choice[T]) has(word string) bool { return slices.Contains(c.words, word) }

// pairFlag is a flag with two values. The parser takes the second for an argument, so this notes which one.
type pairFlag struct {
	flags  *pflag.FlagSet
	values []string
	second int
}

func (p *pairFlag) Type() string   { return "files" }
func (p *pairFlag) String() string { return strings.Join(p.values, " ") }
func (p *pairFlag) Set(first string) error {
	p.values, p.second = []string{first}, p.flags.NArg()
	return nil
}

// take returns the arguments less the flag's second value, and whether that was there.
func (p *pairFlag) take(args []string) (rest []string, ok bool) {
	if p.values == nil || p.second >= len(args) {
		return args, p.values == nil
	}
	p.values = append(p.values, args[p.second])
	return slices.Concat(args[:p.second], args[p.second+1:]), true
}
