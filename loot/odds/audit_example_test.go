package odds_test

import (
	"context"
	"fmt"
	"log"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

func ExampleAudit() {
	set, err := loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "chest", Groups: []loot.Group{
		{Entries: []loot.Entry{{Item: "gem", Chance: "10%"}, {Item: "coin"}}},
	}}}})
	if err != nil {
		log.Fatal(err)
	}
	chest, _ := set.Roller("chest")

	// This server rolls a second time whenever a gem comes up. Its receipts all replay.
	var receipts []*loot.Receipt
	for src := alias.NewRand(1); len(receipts) < 1000; {
		receipt, _ := chest.Record(src, nil, nil)
		if receipt.Drops[0].Item == "gem" {
			receipt, _ = chest.Record(src, nil, nil)
		}
		receipts = append(receipts, receipt)
	}

	audit := odds.NewAudit(set)
	for _, receipt := range receipts {
		if err := audit.Add(context.Background(), receipt); err != nil {
			log.Print(err)
		}
	}
	findings := audit.Findings()
	fmt.Println(findings.Rejected, findings.Verdict)
	// Output: 0 disagrees
}
