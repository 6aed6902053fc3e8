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
	cmd.Flags().VarP(&positive{value, math.MaxInt}, name, shorthand, usage)
}

// choiceFlag adds a flag, such as --method, that is one of a few words. Its default is what value holds.
func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, choices ...T) {
	c := &choice[T]{value: value}
	for _, word := range choices {
		c.words = append(c.words, string(word))
	}
	cmd.Flags().Var(c, name, usage+": "+strings.Join(c.words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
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

type positive struct {
	value *int
	most  int
}

func (p *positive) Type() string   { return "int" }
func (p *positive) String() string { return strconv.Itoa(*p.value) }
func (p *positive) Set(text string) (err error) {
	if *p.value, err = strconv.Atoi(text); err != nil || *p.value < 1 {
		return errors.New("it must be a whole number, at least 1")
	}
	if *p.value > p.most {
		return fmt.Errorf("it must be at most %d", p.most)
	}
	return nil
}

type choice[T ~string] struct {
	value *T
	words []string
}

func (c *choice[T]) Type() string   { return "string" }
func (c *choice[T]) String() string { return string(*c.value) }
func (c *choice[T]) Set(text string) error {
	if text = strings.ToLower(text); !slices.Contains(c.words, text) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.words, ", "))
	}
	*c.value = T(text)
	return nil
}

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
