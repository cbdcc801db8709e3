module github.com/alias/alias/bench

go 1.26.0

require (
	github.com/encryptio/alias v0.0.0-20151210173825-4f70d72df1d4
	github.com/mroth/weightedrand/v3 v3.0.0
	github.com/alias/alias v0.0.0
	github.com/stretchr/testify v1.12.1
	gonum.org/v1/gonum v0.17.0
)

require (
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	github.com/minio/asm2plan9s v0.0.0-20200509001527-cdd76441f9d8 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	golang.org/x/sys v0.49.0 // indirect
)

replace github.com/alias/alias => ../

tool github.com/minio/asm2plan9s
