// This file lets the package declare functions in assembly on a target that has none of them.
