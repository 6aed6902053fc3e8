package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagSections orders the flags that many commands share, so that every help page reads alike.
var flagSections = []struct {
	title string
	names []string
}{
	{"Input", []string{
		"columns", "columns-b", "fields", "drop", "source", "target", "weight", "unweighted", "signed", "key-type", "where", "tz", "missing", "triples", "repeats", "array", "renumber",
		"transpose", "normalize", "log1p", "symmetrize", "bipartite", "names", "largest-component", "format", "log-format",
		"header", "no-header", "delimiter", "decimal", "quote", "comment", "skip-bad",
	}},
	{"Output", []string{"output", "keep", "vectors", "left", "labels", "graph", "save", "save-summary", "every", "report", "raw"}},
}

const helpWidth = 110

// explain sets how root and all its commands show their flags and word a mistake in one.
func explain(root *cobra.Command) {
	cobra.AddTemplateFunc("flagHelp", flagHelp)
	root.SetUsageTemplate(strings.NewReplacer(
		"Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}", "{{flagHelp .LocalFlags}}",
		"Global Flags:", "For every command:",
		// A parent runs only to say that it needs a subcommand.
		"{{if .Runnable}}", "{{if not .HasAvailableSubCommands}}",
	).Replace(root.UsageTemplate()))
	root.SetFlagErrorFunc(flagError)
}

// flagHelp lists a command's own flags, and then those of each section.
func flagHelp(flags *pflag.FlagSet) string {
	var own []string
	flags.VisitAll(func(flag *pflag.Flag) { own = append(own, flag.Name) })
	list := func(title string, names []string) string {
		set := pflag.FlagSet{}
		for _, name := range names {
			if flag := flags.Lookup(name); flag != nil {
				set.AddFlag(flag)
			}
		}
		if !set.HasAvailableFlags() {
			return ""
		}
		return title + ":\n" + set.FlagUsagesWrapped(helpWidth) + "\n"
	}
	shared := ""
	for _, section := range flagSections {
		own = slices.DeleteFunc(own, func(name string) bool { return slices.Contains(section.names, name) })
		shared += list(section.title, section.names)
	}
	return strings.TrimSpace(list("Flags", own) + shared)
}

func flagError(_ *cobra.Command, err error) error {
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	cause := invalid.Unwrap()
	if number, ok := errors.AsType[*strconv.NumError](cause); ok {
		switch number.Func {
		case "ParseBool":
			cause = errors.New("it takes no value")
		case "ParseFloat":
			cause = errors.New("it must be a number")
		default:
			cause = errors.New("it must be a whole number")
		}
	}
	return fmt.Errorf("--%s %s: %w", invalid.GetFlag().Name, invalid.GetValue(), cause)
}

// takes checks the number of a command's arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments; the usage is %s", cmd.UseLine())
		case len(args) > most:
			return fmt.Errorf("%q is an argument too many; the usage is %s", args[most], cmd.UseLine())
		}
		return nil
	}
}
