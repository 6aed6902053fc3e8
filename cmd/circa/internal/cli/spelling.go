package cli

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/circa/circa/option"
)

// unusualFlags are those that are not their option's name in lower case, with hyphens between the words.
var unusualFlags = map[string]string{
	"Columns": "-c", "Fields": "-f", "K": "-k", "Comments": "--comment", "HeaderPresent": "--header", "HeaderAbsent": "--no-header",
}

// withFlags turns the options that a message of the library names into the flags that set them.
func withFlags(message string) string { return option.Respell(message, flagFor) }

// clause matches what follows a semicolon, and also text in double quotes, which is the user's own.
var clause = sync.OnceValue(func() *regexp.Regexp {
	const quoted = `"(?:\\.|[^"\\])*"`
	return regexp.MustCompile(quoted + `|; (?:` + quoted + `|\{[^}]*\}|\([^()]*\)|[^;()"\n])*`)
})

// forCommand is withFlags, less the advice that this command would refuse. Commands share readers, and not all their flags.
// One that reads no data keeps all, since its advice is about the commands that made its inputs.
func forCommand(cmd *cobra.Command, message string) string {
	if cmd.Flags().Lookup("format") != nil && strings.Contains(message, "Options") {
		message = clause().ReplaceAllStringFunc(message, func(text string) string {
			taken := true
			option.Respell(text, func(name, value string) string {
				taken = taken && accepts(cmd, flagFor(name, value))
				return ""
			})
			if !taken {
				return ""
			}
			return text
		})
	}
	return withFlags(message)
}

// accepts reports whether a command has a flag such as "--format lines" and, if that is one of a few words, the word.
func accepts(cmd *cobra.Command, spelt string) bool {
	name, word, _ := strings.Cut(strings.TrimLeft(spelt, "-"), " ")
	if len(name) == 1 {
		return cmd.Flags().ShorthandLookup(name) != nil
	}
	flag := cmd.Flags().Lookup(name)
	if flag == nil {
		return false
	}
	choice, ok := flag.Value.(interface{ has(word string) bool })
	return !ok || word == "" || choice.has(word)
}

func flagFor(name, value string) string {
	if flag, ok := unusualFlags[value]; ok {
		return flag
	}
	flag, ok := unusualFlags[name]
	if !ok {
		flag = "-"
		for _, letter := range name {
			if unicode.IsUpper(letter) {
				flag += "-"
			}
			flag += string(unicode.ToLower(letter))
		}
	}
	switch {
	case value == "":
		return flag
	case len(value) == 1 && !unicode.IsDigit(rune(value[0])):
		return flag + " '" + value + "'"
	}
	return flag + " " + strings.ToLower(value)
}
