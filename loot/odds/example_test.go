package odds_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/alias/alias"
	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/odds"
)

// compileBanner returns a banner whose five-star has the given base chance and track.
func compileBanner(chance, track string) *loot.Set {
	set, err := loot.Compile(loot.Rules{
		Tracks: []loot.Track{{Name: track, Ramp: []loot.Ramp{{From: 74, Add: "6%"}}, Hard: 90}},
		Tables: []loot.Table{{Name: "banner", Groups: []loot.Group{{Entries: []loot.Entry{
			{Item: "five_star", Chance: chance, Pity: track},
			{Item: "dust", Count: "10-20"},
		}}}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	return set
}

var (
	ctx       = context.Background()
	set       = compileBanner("0.6%", "five")
	roller, _ = set.Roller("banner")
)

func ExampleItem() {
	items, err := odds.LongRun(ctx, odds.Query{Roller: roller})
	if err != nil {
		log.Fatal(err)
	}
	for _, item := range items {
		fmt.Printf("%s: %.4f%%, %.4f a roll\n", item.ID, 100*item.Chance, item.Mean)
	}
	// Output:
	// five_star: 1.6052%, 0.0161 a roll
	// dust: 98.3948%, 14.7592 a roll
}

// A ten-pull, for a player who has missed 70 times.
func ExampleQuery() {
	var player loot.State
	if err := player.SetCounter("five", 70); err != nil {
		log.Fatal(err)
	}
	items, err := odds.Next(ctx, odds.Query{Roller: roller, State: &player}, 10)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %.1f%%\n", items[0].ID, 100*items[0].Chance)
	// Output: five_star: 87.6%
}

func ExampleWait() {
	wait, err := odds.WaitFor(ctx, odds.Query{Roller: roller}, "five_star")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", wait)
	// Output: {P50:76 P90:80 P99:83 Most:90}
}

func ExampleCurve() {
	curves, err := odds.Curves(ctx, odds.Query{Roller: roller})
	if err != nil {
		log.Fatal(err)
	}
	c := curves[0]
	fmt.Printf("%s: %.3f attempts on average; attempt 75 hits %.1f%% of the time\n", c.Entry, c.Mean, 100*c.Chance[74])
	// Output: five_star: 62.297 attempts on average; attempt 75 hits 12.6% of the time
}

func ExampleLimitError() {
	many := loot.Group{Unique: true, Rolls: "1000"}
	for i := range 5000 {
		many.Entries = append(many.Entries, loot.Entry{Item: fmt.Sprint("card", i), Weight: fmt.Sprint(i)})
	}
	set, err := loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "crate", Groups: []loot.Group{many}}}})
	if err != nil {
		log.Fatal(err)
	}
	crate, _ := set.Roller("crate")

	_, err = odds.LongRun(ctx, odds.Query{Roller: crate})
	if limit := new(odds.LimitError); errors.As(err, &limit) {
		fmt.Println("too many", limit.What)
	}
	// Output: too many steps of work
}

func ExampleSimulation() {
	report, err := odds.Simulate(ctx, odds.Query{Roller: roller}, odds.Simulation{Rolls: 500_000, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	if err := report.Err(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict)
	// Output: agrees
}

func ExampleReport() {
	weights := []float64{1, 5, 24, 70}
	table, err := alias.New(weights)
	if err != nil {
		log.Fatal(err)
	}
	report, err := odds.CheckTable(table, weights, odds.Simulation{Rolls: 5_000_000, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict, report.Err())
	// Output: agrees <nil>
}

func ExampleVerdict() {
	report, err := odds.Simulate(ctx, odds.Query{Roller: roller}, odds.Simulation{Rolls: 1000, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict == odds.Disagrees, report.Verdict)
	// Output: false too few rolls to tell
}

func ExampleObservation() {
	report, err := odds.Simulate(ctx, odds.Query{Roller: roller}, odds.Simulation{Rolls: 10_000, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range report.Items {
		fmt.Printf("%s: %v\n", o.ID, o.Verdict)
	}
	// Output:
	// five_star: too few rolls to tell
	// dust: agrees
}

// Players who roll 100 times each get less than the long-run 1.61%.
func ExampleEstimate() {
	report, err := odds.Simulate(ctx, odds.Query{Roller: roller}, odds.Simulation{Rolls: 3200, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	e := report.Items[0].Chance
	fmt.Printf("expected %.2f%%, inside the interval: %v\n", 100*e.Expected, e.Low <= e.Expected && e.Expected <= e.High)
	// Output: expected 1.31%, inside the interval: true
}

func ExampleChanges() {
	changes, err := odds.Diff(ctx, odds.Version{Set: set}, odds.Version{Set: compileBanner("1%", "five")})
	if err != nil {
		log.Fatal(err)
	}
	if size := changes.Size(); size > 0.1 {
		fmt.Printf("some odds move by %.0f%%\n", 100*size)
	}
	// Output: some odds move by 67%
}

func ExampleVersion() {
	before := odds.Version{Set: set}
	after := odds.Version{Set: compileBanner("6/1000", "five")}
	changes, err := odds.Diff(ctx, before, after)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(changes.Tables), "tables change")
	// Output: 0 tables change
}

func ExampleTableChange() {
	changes, _ := odds.Diff(ctx, odds.Version{Set: set}, odds.Version{Set: compileBanner("1%", "five")})
	for _, table := range changes.Tables {
		fmt.Println(table.Table, table.Kind, "for", len(table.Items), "items")
	}
	// Output: banner changed for 2 items
}

func ExampleItemChange() {
	changes, _ := odds.Diff(ctx, odds.Version{Set: set}, odds.Version{Set: compileBanner("1%", "five")})
	c := changes.Tables[0].Items[0]
	fmt.Printf("%s: 1 in %.0f → 1 in %.0f\n", c.After.ID, 1/c.Before.Chance, 1/c.After.Chance)
	// Output: five_star: 1 in 62 → 1 in 54
}

func ExampleTrackChange() {
	changes, _ := odds.Diff(ctx, odds.Version{Set: set}, odds.Version{Set: compileBanner("0.6%", "stars")})
	for _, track := range changes.Tracks {
		fmt.Println(track.Track, track.Kind, "to", track.NewName)
	}
	// Output: five renamed to stars
}

func ExampleChangeKind() {
	changes, _ := odds.Diff(ctx, odds.Version{Set: set}, odds.Version{Set: compileBanner("0.6%", "stars")})
	for _, track := range changes.Tracks {
		if track.Kind == odds.Removed || track.Kind == odds.Renamed {
			fmt.Println("players lose their progress on", track.Track)
		}
	}
	// Output: players lose their progress on five
}

func ExampleWaitForGoal() {
	set, err := loot.Compile(loot.Rules{Tables: []loot.Table{{Name: "armour", Groups: []loot.Group{{
		Entries: []loot.Entry{{Item: "helm"}, {Item: "mail"}, {Item: "boots"}},
	}}}}})
	if err != nil {
		log.Fatal(err)
	}
	roller, err := set.Roller("armour")
	if err != nil {
		log.Fatal(err)
	}
	fullSet := odds.Goal{Targets: []string{"helm", "mail", "boots"}}
	wait, err := odds.WaitForGoal(context.Background(), odds.Query{Roller: roller}, fullSet)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f rolls on average; 90%% need %v or fewer\n", wait.Mean, wait.P90)
	// Output: 5.5 rolls on average; 90% need 9 or fewer
}
