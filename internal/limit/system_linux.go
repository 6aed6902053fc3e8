package limit

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// systemMemory is the least of the machine's memory, the control group's, and what ulimit leaves.
func systemMemory() float64 {
	least := math.Inf(1)
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		least = (float64(info.Totalram) + float64(info.Totalswap)) * float64(info.Unit)
	}
	// The fields of statm that count, in pages, what the runtime has already taken of each limit.
	for resource, field := range map[int]int{unix.RLIMIT_AS: 0, unix.RLIMIT_DATA: 5} {
		var rlimit unix.Rlimit
		if unix.Getrlimit(resource, &rlimit) == nil {
			pages, _ := numberIn("/proc/self/statm", field)
			least = min(least, float64(rlimit.Cur)-pages*float64(os.Getpagesize()))
		}
	}
	for _, file := range controlGroupFiles() {
		if size, ok := numberIn(file, 0); ok {
			least = min(least, size)
		}
	}
	return least
}

func controlGroupFiles() []string {
	files := []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}
	groups, _ := os.ReadFile("/proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		if group, ok := strings.CutPrefix(strings.TrimSpace(line), "0::"); ok {
			for ; len(group) > 1; group = path.Dir(group) {
				files = append(files, path.Join("/sys/fs/cgroup", group, "memory.max"))
			}
		}
	}
	return files
}

func numberIn(file string, field int) (float64, bool) {
	content, _ := os.ReadFile(file)
	fields := strings.Fields(string(content))
	if field >= len(fields) {
		return 0, false
	}
	number, err := strconv.ParseFloat(fields[field], 64)
	return number, err == nil
}
