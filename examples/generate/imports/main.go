// Command imports writes the import graph of Go's standard library, as built for linux/amd64,
// and each package's top directory as a partition to compare with. From the repository root:
//
//	go run ./examples/generate/imports
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

func main() {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "std")
	list.Env = append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0")
	list.Stderr = os.Stderr
	listing, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	edges, packages := []byte("source,target\n"), []string{}
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		for _, imported := range names[1:] {
			edges = fmt.Appendf(edges, "%s,%s\n", names[0], imported)
			packages = append(packages, names[0], imported)
		}
	}
	slices.Sort(packages)
	directories := []byte("vertex,cluster\n")
	for _, name := range slices.Compact(packages) {
		top, _, _ := strings.Cut(name, "/")
		directories = fmt.Appendf(directories, "%s,%s\n", name, top)
	}
	write("examples/go-imports.csv", edges)
	write("examples/go-directories.csv", directories)
}

func write(path string, content []byte) {
	if err := os.WriteFile(path, content, 0o644); err != nil {
		log.Fatal(err)
	}
}
