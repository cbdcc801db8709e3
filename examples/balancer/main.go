// Balancer spreads requests over backends whose weights change while it serves.
// Each backend's weight follows its recent speed, so a slow one loses traffic
// and wins it back when it recovers. The backends are simulated, in this process.
package main

import (
	"errors"
	"fmt"
	"log"
	"sync"
	"time"

	"github.com/alias/alias/dynamic"
)

var errNoBackend = errors.New("no backend is up")

// A balancer is safe for concurrent use. Picks share the lock, as they only read.
type balancer struct {
	mu       sync.RWMutex
	backends dynamic.Picker[string] // weights are requests a second
}

// add starts a backend on little traffic, until it has shown its speed.
func (b *balancer) add(name string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.backends.Add(name, 10)
}

func (b *balancer) remove(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.backends.Remove(name)
}

func (b *balancer) pick() (string, error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	name, ok := b.backends.Pick(nil)
	if !ok {
		return "", errNoBackend
	}
	return name, nil
}

// observe moves a backend's weight a tenth of the way to the speed just seen.
func (b *balancer) observe(name string, latency time.Duration) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	weight, ok := b.backends.Weight(name)
	if !ok {
		return nil // removed while the request was in flight
	}
	speed := 1 / max(latency, time.Microsecond).Seconds()
	return b.backends.SetWeight(name, weight+(speed-weight)/10)
}

const (
	workers  = 4
	requests = 40_000
)

// serve sends requests from several goroutines, and returns the share that
// each backend got.
func serve(b *balancer, latency map[string]time.Duration) (map[string]float64, error) {
	var (
		wg     sync.WaitGroup
		served [workers]map[string]int
		errs   [workers]error
	)
	for w := range workers {
		wg.Go(func() { served[w], errs[w] = work(b, latency) })
	}
	wg.Wait()
	shares := make(map[string]float64)
	for _, counts := range served {
		for name, n := range counts {
			shares[name] += float64(n) / requests
		}
	}
	return shares, errors.Join(errs[:]...)
}

func work(b *balancer, latency map[string]time.Duration) (map[string]int, error) {
	served := make(map[string]int)
	for range requests / workers {
		name, err := b.pick()
		if err != nil {
			return nil, err
		}
		served[name]++
		if err := b.observe(name, latency[name]); err != nil {
			return nil, err
		}
	}
	return served, nil
}

func main() {
	const ms = time.Millisecond
	var b balancer
	latency := map[string]time.Duration{"east": 10 * ms, "west": 10 * ms, "south": 20 * ms}
	for _, name := range []string{"east", "west", "south"} {
		if err := b.add(name); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%-16s %6s %6s %6s\n", "", "east", "west", "south")
	for _, phase := range []struct {
		name   string
		change func()
	}{
		{"all healthy", func() {}},
		{"west slows down", func() { latency["west"] = 100 * ms }},
		{"west recovers", func() { latency["west"] = 10 * ms }},
		{"east is removed", func() { b.remove("east") }},
	} {
		phase.change()
		shares, err := serve(&b, latency)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%-16s %5.0f%% %5.0f%% %5.0f%%\n", phase.name, 100*shares["east"], 100*shares["west"], 100*shares["south"])
	}
}
