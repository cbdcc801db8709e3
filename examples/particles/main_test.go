package main

func Example() {
	main()
	// Output:
	// frame 0: 842101 flame  42051 spark 105450 smoke  10398 ash
	// frame 1: 810765 flame  40707 spark 135066 smoke  13462 ash
	// frame 2: 753497 flame  37787 spark 189872 smoke  18844 ash
	// frame 3: 625737 flame  31266 spark 311774 smoke  31223 ash
	// frame 4:      0 flame      0 spark 909309 smoke  90691 ash
}
