// Package project holds the tests of the repository as a whole: that the
// released API is kept, and that the docs match the code.
package project
