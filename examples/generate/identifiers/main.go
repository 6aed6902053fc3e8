// Command identifiers writes every identifier in some packages of Go's standard library, in the
// order of their source. From the repository root:
//
//	go run ./examples/generate/identifiers
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"go/build"
	"go/scanner"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"strings"
)

var packages = []string{
	"archive/tar", "archive/zip", "encoding/gob", "encoding/json", "encoding/xml", "fmt",
	"html/template", "math/big", "regexp", "strings", "text/template", "time",
}

func main() {
	table := []byte("package,identifier\n")
	for _, name := range packages {
		identifiers := identifiersOf(name)
		for _, identifier := range identifiers {
			table = fmt.Appendf(table, "%s,%s\n", name, identifier)
		}
		if kind, ok := strings.CutSuffix(name, "/template"); ok {
			write("examples/go-"+kind+"-template.txt.gz", []byte(strings.Join(identifiers, "\n")+"\n"))
		}
	}
	write("examples/go-identifiers.csv.gz", table)
}

func identifiersOf(name string) (identifiers []string) {
	target := build.Default
	target.GOOS, target.GOARCH, target.CgoEnabled = "linux", "amd64", false
	found, err := target.Import(name, "", 0)
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range found.GoFiles {
		source, err := os.ReadFile(filepath.Join(found.Dir, file))
		if err != nil {
			log.Fatal(err)
		}
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(file, -1, len(source)), source, nil, 0)
		for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
			if kind == token.IDENT {
				identifiers = append(identifiers, text)
			}
		}
	}
	return identifiers
}

func write(path string, content []byte) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(content)
	if err := errors.Join(err, w.Close(), os.WriteFile(path, packed.Bytes(), 0o666)); err != nil {
		log.Fatal(err)
	}
}
