package main

// The shares are within a point of each walk's stationary distribution.
func Example() {
	main()
	// Output:
	// open:   village 19% market 40% forest 11% castle 25% swamp 5%
	// closed: village 35% market 31% forest 19% castle 5% swamp 10%
	// near the village: [market forest]
	// near the market: [forest castle]
	// near the forest: [castle village]
	// near the castle: [market]
	// near the swamp: []
}
