package alias

// A BankBuilder holds a copy of a bank, and replaces its tables one at a time. It
// is to a [Bank] what a [Builder] is to a [Table]. Make one with [NewBankBuilder].
type BankBuilder struct {
	bank   *Bank
	rooms  []uint32 // how many columns each table may use where it lies
	ofSize []int32  // how many tables have each size
}

// NewBankBuilder returns a builder that starts with a copy of b, which it
// neither keeps nor changes. The copy has a quarter more memory, for tables that grow.
func NewBankBuilder(b *Bank) *BankBuilder {
	b.mustBeBuilt()
	builder := &BankBuilder{bank: new(Bank), rooms: make([]uint32, b.Len())}
	_ = builder.layOut(b, -1, nil) // b's tables fit in a bank
	return builder
}

// Bank returns the builder's bank. It is the same bank each time, and
// [BankBuilder.Replace] changes it.
func (b *BankBuilder) Bank() *Bank {
	if b.bank == nil {
		panic("alias: use of a zero BankBuilder; make one with NewBankBuilder")
	}
	return b.bank
}

// Replace makes table i of the builder's bank a copy of t, or empty if t is nil.
// Nothing may be using the bank during the call. It panics if there is no table i.
//
// It takes time in proportion to the sizes of the old and the new table. It
// allocates nothing if the new table is no larger than the old. A larger table now
// and then makes it copy the whole bank, as append does.
//
// The error matches [ErrEmpty] if t is a zero Table, and [ErrTooMany] if the bank
// would have over 2³¹-1 items. The bank is then unchanged.
func (b *BankBuilder) Replace(i int, t *Table) error {
	bank := b.Bank()
	start := int(bank.spans[i].Start)
	if t == nil {
		t = new(Table)
	} else if t.Len() == 0 {
		return errNoTable(i)
	}
	need, end := columnsFor(t.Len()), len(bank.accept)
	moves := need > int(b.rooms[i])
	if layoutFor(need).aliasMask > bank.aliasMask || moves && need > cap(bank.accept)-end {
		return b.layOut(bank, i, t)
	}
	if moves {
		start, b.rooms[i] = end, uint32(need)
		bank.accept, bank.quick = bank.accept[:end+need], bank.quick[:end+need]
	}
	b.overwrite(i, start, t)
	return nil
}

// overwrite puts t, as table i, in the columns from start on. It is the only
// code that changes a table of a bank that has been made.
func (b *BankBuilder) overwrite(i, start int, t *Table) {
	bank, size, old := b.bank, t.Len(), b.bank.spans[i].Size
	accept, alias := t.accept, t.alias
	if size == 0 {
		accept, alias = []float32{0}, []int32{0}
	}
	bank.spans[i] = span{Size: uint32(size), Start: uint32(start)}
	bank.safe = min(bank.safe, layoutFor(len(accept)).safe)
	bank.pack(bank.quick[start:][:len(accept)], accept, alias)
	copy(bank.accept[start:], accept)
	bank.weigh(bank.spans[i])
	bank.ranks.drop(i)

	b.ofSize[old]--
	b.count(size)
	for bank.largest = max(bank.largest, size); b.ofSize[bank.largest] == 0; {
		bank.largest--
	}
	bank.empties = int(b.ofSize[0])
}

func (b *BankBuilder) count(size int) {
	if missing := size + 1 - len(b.ofSize); missing > 0 {
		b.ofSize = append(b.ofSize, make([]int32, missing)...)
	}
	b.ofSize[size]++
}

// layOut makes the builder's bank anew, without gaps, from the tables of another
// but with t as table i.
func (b *BankBuilder) layOut(from *Bank, i int, t *Table) error {
	var columns uint64
	for j, s := range from.spans {
		if j == i {
			s.Size = uint32(t.Len())
		}
		columns += uint64(columnsFor(int(s.Size)))
	}
	columns = max(columns, min(columns+columns/4, maxItems))
	bank, err := makeBank(from.Len(), columns, func(j int, accept []float32, alias []int32) (int, error) {
		if j == i {
			return t.copyTo(accept, alias), nil
		}
		return from.columns(from.spans[j]).copyTo(accept, alias), nil
	})
	if err != nil {
		return err
	}
	*b.bank = *bank
	clear(b.ofSize)
	for j, s := range bank.spans {
		b.rooms[j] = uint32(columnsFor(int(s.Size)))
		b.count(int(s.Size))
	}
	return nil
}
