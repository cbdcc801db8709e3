package project

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// These faults pass every other test, and then slow or crash somebody's program.
func TestAssemblyKeepsTheRules(t *testing.T) {
	var (
		reserved = map[string]*regexp.Regexp{
			"amd64": regexp.MustCompile(`\b(BP|R14|R15)\b`),
			"arm64": regexp.MustCompile(`\b(R18|R18_PLATFORM|R27|R28|R29|R30)\b`),
		}
		// Every instruction that starts with V is VEX-encoded. These others take no vector.
		scalar      = regexp.MustCompile(`^(MOV[BLQ]|MOV[BW]LZX|(POPCNT|ADD|AND|BSF|BTS|BZHI|CMP|DEC|IMUL|INC|LEA|NEG|NOT|OR|SHL|SHR|SUB|TEST|TZCNT|XOR)[BLQ]|(J|SET|CMOV)[A-Z]+|K[A-Z]+[BWDQ]|PREFETCHT[01]|CALL|RET|PCALIGN|TEXT|DATA|GLOBL)$`)
		instruction = regexp.MustCompile(`^([A-Z][A-Z0-9]*)(\s+(.*))?$`)
		vector      = regexp.MustCompile(`\b([XY]\d+|[xy])\b`)
	)
	for arch, forbidden := range reserved {
		sources := files(t, "_"+arch+".s")
		maps.Copy(sources, files(t, "_"+arch+".h"))
		macros := strings.Join(slices.Collect(maps.Values(sources)), "") // each is checked where it is defined
		for file, source := range sources {
			previous := ""
			for line := range strings.Lines(source) {
				line, _, _ = strings.Cut(line, "//")
				assert.NotRegexp(t, forbidden, line, file)
				parts := instruction.FindStringSubmatch(strings.Trim(line, " \t\\\r\n"))
				if arch != "amd64" || parts == nil {
					continue
				}
				name := parts[1]
				if isMacro := strings.Contains(macros, "#define "+name+" "); !isMacro && name[0] != 'V' {
					assert.True(t, scalar.MatchString(name) && !vector.MatchString(parts[3]), "%s: legacy SSE? %s", file, line)
				}
				assert.True(t, name != "RET" || previous == "VZEROUPPER" || !vector.MatchString(source), "%s: RET after %s", file, previous)
				previous = name
			}
		}
	}
}

// Assembly is declared on every target, and only the compiler's dropping of dead
// code keeps the linker from asking for it. That is weakest in a build for a debugger.
func TestDebugBuildsLink(t *testing.T) {
	sources(t) // so that go test notices when one changes
	for _, tags := range []string{"", "purego"} {
		goCommand(t, "test", "-c", "-vet=off", "-o", os.DevNull, "-tags", tags, "-gcflags", module+"/...=-N -l", ".")
	}
}
