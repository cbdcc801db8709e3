package project

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/released"
)

const (
	root   = "../.."
	module = "github.com/alias/alias"
)

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = root
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	return string(out)
}

func TestAPIIsKept(t *testing.T) {
	sources(t) // so that go test notices when one changes
	exports := map[string]string{}
	var public []string
	for line := range strings.Lines(goCommand(t, "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Name}}\t{{.Export}}", "./...")) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		path, name := fields[0], fields[1]
		exports[path] = fields[2]
		if strings.HasPrefix(path, module) && name != "main" && !strings.Contains(path, "/internal/") {
			public = append(public, path)
		}
	}
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var features []string
	for _, path := range public {
		pkg, err := imports.Import(path)
		require.NoError(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, feature := range describe(object) {
					features = append(features, pkg.Name()+": "+feature)
				}
			}
		}
	}
	require.NoError(t, released.Check(filepath.Join(root, "api", "go.txt"), features))
}

// describe returns a line for each thing about object that a program can depend on.
func describe(object types.Object) []string {
	qualify := func(p *types.Package) string {
		if p == object.Pkg() {
			return ""
		}
		return p.Name()
	}
	show := func(t types.Type) string { return types.TypeString(t, qualify) }
	// Parameter names are free to change.
	signature := func(f types.Object) string {
		s := f.Type().(*types.Signature)
		list := func(tuple *types.Tuple, variadic bool) string {
			var shown []string
			for v := range tuple.Variables() {
				shown = append(shown, show(v.Type()))
			}
			if variadic {
				shown[len(shown)-1] = "..." + strings.TrimPrefix(shown[len(shown)-1], "[]")
			}
			return "(" + strings.Join(shown, ", ") + ")"
		}
		name := f.Name()
		for p := range s.TypeParams().TypeParams() {
			name += "[" + show(p) + " " + show(p.Constraint()) + "]"
		}
		return name + strings.TrimSuffix(list(s.Params(), s.Variadic())+" "+list(s.Results(), false), " ()")
	}

	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", object.Name(), show(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{"var " + object.Name() + " " + show(object.Type())}
	case *types.Func:
		return []string{"func " + signature(object)}
	}
	name := "type " + show(object.Type())
	lines := []string{name + " " + show(object.Type().Underlying())}
	if structure, ok := object.Type().Underlying().(*types.Struct); ok {
		lines = []string{name + " struct"}
		fields := slices.Collect(structure.Fields())
		for _, field := range fields {
			if field.Exported() {
				lines = append(lines, name+" field "+field.Name()+" "+show(field.Type()))
			}
		}
		if types.Comparable(structure) {
			lines = append(lines, name+" is comparable")
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if f := method.Obj(); f.Exported() {
			lines = append(lines, "method ("+show(f.Type().(*types.Signature).Recv().Type())+") "+signature(f))
		}
	}
	return lines
}
