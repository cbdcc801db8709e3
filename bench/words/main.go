// Words writes the word stream to standard output, for dieharder -g 200.
// With -seeds and -streams it interleaves neighbouring ones, a word from each.
package main

import (
	"encoding/binary"
	"flag"
	"os"

	"github.com/alias/alias"
)

func main() {
	seeds := flag.Uint64("seeds", 1, "interleave this many seeds, from 0")
	streams := flag.Uint64("streams", 1, "interleave this many streams of each seed, from 0")
	flag.Parse()
	var sources []*alias.Rand
	for seed := range max(*seeds, 1) {
		for stream := range max(*streams, 1) {
			sources = append(sources, alias.NewStream(seed, stream))
		}
	}
	var block []byte
	for {
		for block = block[:0]; len(block) < 1<<16; {
			for _, r := range sources {
				block = binary.LittleEndian.AppendUint32(block, r.Uint32())
			}
		}
		if _, err := os.Stdout.Write(block); err != nil {
			return // the reader has had enough
		}
	}
}
