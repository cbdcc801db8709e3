package lootfile_test

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

func ExampleLoad() {
	set, err := lootfile.Load("testdata/v1/csv")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Tables())
	// Output: [flotsam kraken]
}

func ExampleLoadFS() {
	fsys := fstest.MapFS{ // or an embed.FS
		"chest.csv":  {Data: []byte("table,item,from,chance\nchest,key,,5\n,,jewls,50%\n")},
		"jewels.csv": {Data: []byte("ruby,1\nopal,3\n")},
	}
	_, err := lootfile.LoadFS(fsys)

	var faults *loot.ErrorList
	if errors.As(err, &faults) {
		for _, fault := range faults.Errors {
			fmt.Println(fault)
		}
	}
	// Output:
	// chest.csv:2:4: table "chest", group 1, entry 1: chance "5" is over 100% (did you mean "5%"?)
	// chest.csv:3:3: table "chest", group 1, entry 2: unknown table "jewls" (did you mean "jewels"?)
}

func ExampleLoader() {
	loader := lootfile.Loader{
		Weight: "night",
		Note:   func(message string) { fmt.Println(message) },
	}
	list, err := loader.ReadList("spawns.csv", strings.NewReader("name;day;night\nfée;1;0,5\nwolf;2;7\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list.Items, list.Weights)
	// Output:
	// spawns.csv: took "name" for the item and "night" for the weight
	// [fée wolf] [0.5 7]
}

func ExampleList() {
	list, err := lootfile.Loader{}.ReadList("ores", strings.NewReader("iron,50%\ngold,1/4\niron,25%\n"))
	if err != nil {
		log.Fatal(err)
	}
	table, err := alias.New(list.Weights)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list.Items, table.Probabilities())
	// Output: [iron gold] [0.75 0.25]
}
