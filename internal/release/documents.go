package main

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/circa/circa/internal/cli"
)

// documents returns all of an archive but its binary, sorted by name.
func (r release) documents() ([]file, error) {
	contents := map[string][]byte{}
	for _, add := range []func(map[string][]byte) error{addManual, addLicences, r.addCommandHelp} {
		if err := add(contents); err != nil {
			return nil, err
		}
	}
	var files []file
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, file{name, 0o644, contents[name]})
	}
	return files, nil
}

// addManual includes the examples, so that the manual's commands run in an unpacked archive.
func addManual(contents map[string][]byte) error {
	names, err := output(nil, "git", "ls-files", "README.md", "CHANGELOG.md", "LICENSE", "docs", "examples", ":!examples/generate")
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(names, "\n") {
		if contents[name], err = os.ReadFile(name); err != nil {
			return err
		}
	}
	return nil
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying)`)

// addLicences gathers the terms of every module in the binary, which most ask of a redistributor.
func addLicences(contents map[string][]byte) error {
	modules, err := output(nil, "go", "list", "-deps", "-f", `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`, mainPackage)
	if err != nil {
		return err
	}
	for line := range strings.SplitSeq(modules, "\n") {
		module, dir, _ := strings.Cut(line, " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !licenceName.MatchString(e.Name()) })
		if len(entries) == 0 {
			return fmt.Errorf("%s has no licence file", module)
		}
		for _, entry := range entries {
			if contents[path.Join("licences", module, entry.Name())], err = os.ReadFile(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r release) addCommandHelp(contents map[string][]byte) error {
	root := cli.Root()
	writers := map[string]func(io.Writer) error{
		"completions/circa.bash": func(w io.Writer) error { return root.GenBashCompletionV2(w, true) },
		"completions/circa.fish": func(w io.Writer) error { return root.GenFishCompletion(w, true) },
		"completions/circa.ps1":  root.GenPowerShellCompletionWithDesc,
		"completions/_circa":     root.GenZshCompletion,
	}
	for queue := []*cobra.Command{root}; len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		cmd := queue[0]
		cmd.DisableAutoGenTag = true
		writers["man/man1/"+strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1"] = func(w io.Writer) error {
			return doc.GenMan(cmd, &doc.GenManHeader{Date: &r.date, Source: "circa " + r.version, Manual: "circa manual"}, w)
		}
	}
	for name, write := range writers {
		var text bytes.Buffer
		if err := write(&text); err != nil {
			return err
		}
		contents[name] = text.Bytes()
	}
	return nil
}
