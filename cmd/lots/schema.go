package main

import (
	_ "embed"

	"github.com/spf13/cobra"
)

//go:embed schema.json
var schema string

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema of loot rules, for editors",
		Long: `Print a JSON Schema of loot rules, which gives an editor completion and
descriptions in YAML and JSON. It knows keys and types; lots check knows the rest.

Start a YAML file with  # yaml-language-server: $schema=loot.schema.json
or give a JSON file the key  "$schema": "loot.schema.json".`,
		Example: `  lots schema > loot.schema.json`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := a.out.WriteString(schema)
			return err
		},
	}
}
