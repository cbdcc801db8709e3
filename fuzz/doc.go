// Package fuzz holds the fuzz targets that check the engine against its
// definition. It has no API. scripts/fuzz.sh runs them.
package fuzz
