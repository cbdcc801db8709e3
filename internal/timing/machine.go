package timing

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/alias/alias"
)

// A Machine is what a measurement ran on. A cache of unknown size is 0.
type Machine struct {
	CPU    string `json:"cpu"`
	Cores  int    `json:"cores"`
	L1     int    `json:"l1_bytes"`
	L2     int    `json:"l2_bytes"`
	L3     int    `json:"l3_bytes"`
	Kernel string `json:"kernel"`
	Go     string `json:"go"`
	OS     string `json:"os"`
	Arch   string `json:"arch"`
}

// ThisMachine describes the machine that the program is running on.
func ThisMachine() Machine {
	cache := cpuid.CPU.Cache
	return Machine{
		CPU:   cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), "unknown CPU"),
		Cores: runtime.NumCPU(),
		L1:    max(cache.L1D, 0), L2: max(cache.L2, 0), L3: max(cache.L3, 0),
		Kernel: alias.Kernel(),
		Go:     runtime.Version(), OS: runtime.GOOS, Arch: runtime.GOARCH,
	}
}

func (m Machine) String() string {
	size := func(bytes int) string {
		if bytes == 0 {
			return "unknown"
		}
		return fmt.Sprintf("%d KiB", bytes>>10)
	}
	return fmt.Sprintf("%s, %d cores. Caches: L1 %s, L2 %s, L3 %s. Kernel %s, %s, %s/%s.",
		m.CPU, m.Cores, size(m.L1), size(m.L2), size(m.L3), m.Kernel, m.Go, m.OS, m.Arch)
}

// WriteBenchstat writes the header of Go's benchmark format.
func (m Machine) WriteBenchstat(w io.Writer) {
	fmt.Fprintf(w, "goos: %s\ngoarch: %s\ncpu: %s\nkernel: %s\n", m.OS, m.Arch, m.CPU, m.Kernel)
}

// WriteBenchstat writes a line of Go's benchmark format for each round.
func WriteBenchstat(w io.Writer, name string, results []Result) {
	oneWord := strings.NewReplacer(", ", "_", " ", "_")
	for _, r := range results {
		for _, ns := range r.Rounds {
			fmt.Fprintf(w, "BenchmarkAlias/%s/by=%s\t1\t%.4f ns/op\n", oneWord.Replace(name), oneWord.Replace(r.Name), ns)
		}
	}
}

// A Cache is one of a machine's data caches.
type Cache struct {
	Level, Bytes int
	Holds        int // how many elements fill it
}

func (c Cache) String() string {
	if c.Bytes%(1<<20) == 0 {
		return fmt.Sprintf("L%d, %d MiB", c.Level, c.Bytes>>20)
	}
	return fmt.Sprintf("L%d, %d KiB", c.Level, c.Bytes>>10)
}

// Caches returns the caches of known size, for elements of elementBytes each. If that is 0, it returns none.
func (m Machine) Caches(elementBytes int) (caches []Cache) {
	for i, bytes := range []int{m.L1, m.L2, m.L3} {
		if bytes > 0 && elementBytes > 0 {
			caches = append(caches, Cache{i + 1, bytes, bytes / elementBytes})
		}
	}
	return caches
}
