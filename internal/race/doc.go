// Package race shows the race detector what assembly does, which it cannot see,
// by making the same accesses in Go.
package race
