package simd

// Transpose fills dst with rows in which item j of row i is columns[j][first+i]. It has
// no assembly: where a kernel can draw from columns, it needs no rows.
func Transpose[F Float](dst []F, columns [][]F, first int) {
	width, n, j := len(columns), len(dst)/len(columns), 0
	for ; j < width-3; j += 4 {
		a, b, c, d := columns[j][first:][:n], columns[j+1][first:][:n], columns[j+2][first:][:n], columns[j+3][first:][:n]
		for i := range a {
			row := (*[4]F)(dst[i*width+j:])
			row[0], row[1], row[2], row[3] = a[i], b[i], c[i], d[i]
		}
	}
	for ; j < width; j++ {
		for i, x := range columns[j][first:][:n] {
			dst[i*width+j] = x
		}
	}
}
