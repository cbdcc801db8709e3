package build

// This file builds the same columns in constant memory. Shares are not kept, but
// worked out again from the weights wherever they are needed.

// A reader fills dst with the weights of the items from the given one on.
type reader func(dst []float64, from int)

// sumStream is [Sum] of n weights. piece is scratch space for a block of them.
func sumStream(n int, read reader, piece []float64) (total float64) {
	for from := 0; from < n; from += len(piece) {
		piece = piece[:min(n-from, Block)]
		read(piece, from)
		total += sumBlock(piece)
	}
	return total
}

// columnsStream is [Columns] without scratch space. It reads each weight four times.
func columnsStream(accept []float32, alias []int32, read reader, total float64) {
	start := cursor{read: read, weights: new([window]float64), items: len(accept), factor: factorFor(len(accept), total)}
	// Each stage of trimming starts from what the stage before leaves of the surplus.
	c := start
	for c.to < c.items {
		start.forLarge += c.load()
	}
	c = start
	for c.to < c.items {
		c.load()
	}
	start.forSmall = c.forLarge

	smalls, larges := start, start
	smalls.small = true
	larges.next()
	donor, balance := larges.item(), larges.excess[larges.at]
	for moreSmall, moreLarge := smalls.next(), larges.next(); ; {
		switch {
		case balance < 0 && moreLarge:
			accept[donor], alias[donor] = acceptOf(balance), larges.item()
			donor, balance = larges.item(), balance+larges.excess[larges.at]
			moreLarge = larges.next()
		case moreSmall:
			accept[smalls.item()], alias[smalls.item()] = smalls.accept[smalls.at], donor
			balance += smalls.excess[smalls.at]
			moreSmall = smalls.next()
		default:
			accept[donor], alias[donor] = 1, donor
			for ; moreLarge; moreLarge = larges.next() {
				accept[larges.item()], alias[larges.item()] = 1, larges.item()
			}
			return
		}
	}
}

// A cursor visits the small items, or the large ones, with their trimmed shares.
type cursor struct {
	read               reader
	weights            *[window]float64 // scratch space, which cursors share
	items              int
	factor             float64
	forLarge, forSmall int64 // the surplus that trimming has yet to spread over each kind
	small              bool

	from, to int // the items in the window
	at       int // the current item's place in it
	accept   [window]float32
	excess   [window]int64
}

const window = 256

func (c *cursor) item() int32 { return int32(c.from + c.at) }

// next moves to the next item of the cursor's kind, and reports whether there is one.
func (c *cursor) next() bool {
	for c.at++; ; c.at = 0 {
		for ; c.at < c.to-c.from; c.at++ {
			if c.excess[c.at] < 0 == c.small {
				return true
			}
		}
		if c.to == c.items {
			return false
		}
		c.load()
	}
}

// load moves the window on, and returns the surplus of its shares before trimming.
func (c *cursor) load() (surplus int64) {
	n := min(window, c.items-c.to)
	c.from, c.to = c.to, c.to+n
	c.read(c.weights[:n], c.from)
	surplus, _ = apportion(c.accept[:n], c.excess[:n], c.weights[:n], c.factor)
	c.forLarge = trimLarge(c.excess[:n], c.forLarge)
	c.forSmall = trimSmall(c.accept[:n], c.excess[:n], c.forSmall)
	return surplus
}
