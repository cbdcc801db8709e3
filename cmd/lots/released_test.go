package main

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"

	"github.com/alias/alias/internal/released"
)

func TestFlagsAreKept(t *testing.T) {
	var features []string
	for _, cmd := range newApp(context.Background(), nil, io.Discard, io.Discard).rootCommand().Commands() {
		features = append(features, cmd.Name())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			features = append(features, strings.TrimSpace(cmd.Name()+" --"+f.Name+" "+f.Value.Type()+"="+f.DefValue))
			if f.Shorthand != "" {
				features = append(features, cmd.Name()+" -"+f.Shorthand+" is --"+f.Name)
			}
		})
	}
	require.NoError(t, released.Check("../../api/lots.txt", features))
}
