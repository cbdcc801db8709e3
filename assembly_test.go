package alias

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These faults pass every other test, and then slow or crash somebody's program.
func TestAssemblyKeepsTheRules(t *testing.T) {
	var (
		reserved = map[string]*regexp.Regexp{
			"amd64": regexp.MustCompile(`\b(BP|R14|R15)\b`),
			"arm64": regexp.MustCompile(`\b(R18|R18_PLATFORM|R27|R28|R29|R30)\b`),
		}
		// Every instruction that starts with V is VEX-encoded. These others take no vector.
		scalar      = regexp.MustCompile(`^(MOV[BLQ]|(ADD|AND|BSF|BZHI|CMP|DEC|IMUL|INC|LEA|NEG|NOT|OR|SHL|SHR|SUB|TEST|XOR)[BLQ]|(J|SET|CMOV)[A-Z]+|K[A-Z]+[BWDQ]|PREFETCHT1|RET|PCALIGN|TEXT|DATA|GLOBL)$`)
		instruction = regexp.MustCompile(`^([A-Z][A-Z0-9]*)(\s+(.*))?$`)
		vector      = regexp.MustCompile(`\b([XY]\d+|[xy])\b`)
	)
	for arch, forbidden := range reserved {
		files, err := filepath.Glob("*_" + arch + ".[hs]")
		require.NoError(t, err)
		require.NotEmpty(t, files)
		private, err := filepath.Glob("internal/*/*_" + arch + ".s")
		require.NoError(t, err)
		files = append(files, private...)
		for _, file := range files {
			source, err := os.ReadFile(file)
			require.NoError(t, err)
			previous := ""
			for line := range strings.Lines(string(source)) {
				line, _, _ = strings.Cut(line, "//")
				assert.NotRegexp(t, forbidden, line, file)
				parts := instruction.FindStringSubmatch(strings.Trim(line, " \t\\\r\n"))
				if arch != "amd64" || parts == nil {
					continue
				}
				name := parts[1]
				if isMacro := strings.Contains(string(source), "#define "+name+" "); !isMacro && name[0] != 'V' {
					assert.True(t, scalar.MatchString(name) && !vector.MatchString(parts[3]), "%s: legacy SSE? %s", file, line)
				}
				assert.True(t, name != "RET" || previous == "VZEROUPPER", "%s: RET after %s", file, previous)
				previous = name
			}
		}
	}
}
