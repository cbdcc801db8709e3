// Words writes random words to standard output, for dieharder -g 200: those of a
// Rand, or keyed ones.
package main

import (
	"encoding/binary"
	"flag"
	"log"
	"os"

	"github.com/alias/alias"
	"github.com/alias/alias/internal/simd"
)

// The keys of seed 0 and stream 0, and of tick 0 in that.
var (
	firstStream = simd.Encrypt(0, 0)
	firstTick   = simd.Encrypt(firstStream, 0)
)

// keyedWords gives word i of each way to count.
var keyedWords = map[string]func(i uint64) uint32{
	"ids":     func(i uint64) uint32 { return uint32(simd.Encrypt(firstTick, i)) },
	"ticks":   func(i uint64) uint32 { return keyed(firstStream, i, 0) },
	"streams": func(i uint64) uint32 { return keyed(simd.Encrypt(0, i), 0, 0) },
	// Four ids in four streams, so that a test's window holds neighbours of every kind.
	"all": func(i uint64) uint32 { return keyed(simd.Encrypt(0, i/4%4), i/16, i%4) },
}

func keyed(streamKey, tick, id uint64) uint32 {
	return uint32(simd.Encrypt(simd.Encrypt(streamKey, tick), id))
}

func main() {
	seeds := flag.Uint64("seeds", 1, "interleave this many seeds, from 0")
	streams := flag.Uint64("streams", 1, "interleave this many streams of each seed, from 0")
	counting := flag.String("keyed", "", "write keyed words, in which these count up from 0: ids, ticks, streams or all")
	flag.Parse()
	word := keyedWords[*counting]
	if *counting == "" {
		word = interleaved(max(*seeds, 1), max(*streams, 1))
	} else if word == nil {
		log.Fatal("-keyed must be ids, ticks, streams or all")
	}
	var block []byte
	for i := uint64(0); ; {
		for block = block[:0]; len(block) < 1<<16; i++ {
			block = binary.LittleEndian.AppendUint32(block, word(i))
		}
		if _, err := os.Stdout.Write(block); err != nil {
			return // the reader has had enough
		}
	}
}

// interleaved takes a word from each generator in turn.
func interleaved(seeds, streams uint64) func(i uint64) uint32 {
	var sources []*alias.Rand
	for seed := range seeds {
		for stream := range streams {
			sources = append(sources, alias.NewStream(seed, stream))
		}
	}
	return func(i uint64) uint32 { return sources[i%uint64(len(sources))].Uint32() }
}
